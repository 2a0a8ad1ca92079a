"""A library and what can be asked of it. `library.Library` is the door to all of it."""
