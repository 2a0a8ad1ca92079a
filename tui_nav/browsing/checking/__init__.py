"""The parts of the Check view: what was found, its lists, and what is said of a page."""
