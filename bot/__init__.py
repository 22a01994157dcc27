"""Lingxi's Telegram front end. It never loads the model: workers write the poems."""
