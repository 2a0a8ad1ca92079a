"""What the terminal can do, and how pixels reach it."""
