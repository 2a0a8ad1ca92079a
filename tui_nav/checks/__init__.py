"""Duplicates, leaks and suspects: arrays in, arrays out."""
