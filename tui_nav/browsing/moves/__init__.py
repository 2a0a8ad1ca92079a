"""What keys and clicks do. A move is a function of the browser, and needs no terminal."""
