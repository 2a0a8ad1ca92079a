"""Keeping a library on disk: its snapshot, bringing that up to date, and forgetting it."""
