"""The names that the user gives to files, and how they stay with them."""
