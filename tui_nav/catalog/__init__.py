"""What is kept on disk about files and pictures: a cache that can always be rebuilt."""
