"""Who may talk to the bot, and how much they may ask for."""
