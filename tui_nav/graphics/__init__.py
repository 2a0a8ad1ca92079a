"""What the terminal can do, and how pixels become blocks, Kitty graphics or Sixel."""
