"""Checking a library: what is wrong with it, and which files can be removed."""
