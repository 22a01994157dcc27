"""All of the bot's state. It lives in Redis, so any process may be killed."""
