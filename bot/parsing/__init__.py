"""What people type, turned into commands, options and requests. Pure functions only."""
