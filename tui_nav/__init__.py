"""Find a picture by how it looks."""
