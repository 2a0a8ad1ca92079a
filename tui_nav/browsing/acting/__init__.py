"""Acting on files from the screens: which ones, what the user is shown first, and what follows."""
