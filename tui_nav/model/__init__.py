"""The image-text model: its installation, and its two towers. Nothing else knows the runtime."""
