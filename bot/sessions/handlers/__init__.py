"""Commands, replies and presses, turned into moves."""
