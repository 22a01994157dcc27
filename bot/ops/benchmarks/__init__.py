"""The parts of `lingxi bench` that measure the bot."""
