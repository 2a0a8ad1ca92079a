"""Bringing a library up to date: scan, compare, describe, publish."""
