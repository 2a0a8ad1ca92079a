"""What pictures show, in words of our own."""
