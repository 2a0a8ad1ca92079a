"""Pictures in classes: which ones do not belong in theirs, and where they would."""
