"""Checking a library: which files to compare, the comparing, and what is found."""
