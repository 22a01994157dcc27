"""What the games look like. Like all views, these are pure functions."""
