"""Copying, linking and moving the user's files, and undoing it. Nothing else touches them."""
