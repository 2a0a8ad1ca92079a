"""A library and what can be asked of it. Other packages import `api` alone."""
