"""How much the bot keeps, and for how long."""

# In each chat. The oldest go first, and their buttons then say so.
POEMS_PER_CHAT = 1000
CHOICES_PER_CHAT = 200
SEEN_PER_CHAT = 500
ANTHOLOGY_PER_CHAT = 1000
# Games at once, over all the topics of a forum.
SESSIONS_PER_CHAT = 10
# For each person. Past these, the bot refuses and says why.
SAVED_PER_USER = 500
PENDING_PER_USER = 10
# Messages that wait for their turn in one chat.
OUTBOX_PER_CHAT = 200

PROMPT_SECONDS = 900
INLINE_SECONDS = 60
DOUBLE_TAP_SECONDS = 1.5
