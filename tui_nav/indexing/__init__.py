"""Bringing a library up to date: scan, compare, describe in workers, commit in batches."""
