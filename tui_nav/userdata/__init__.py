"""What the user made, and no run can rebuild. Each kind of it has a module here."""
