"""All that reaches into the private parts of Textual: its compositor, console and driver."""
