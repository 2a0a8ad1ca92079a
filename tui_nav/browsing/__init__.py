"""What the user is looking at, and the moves that change it."""
