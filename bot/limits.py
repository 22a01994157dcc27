"""How much the bot keeps, for how long, and how fast it speaks."""

from dataclasses import dataclass

# In each chat. The oldest go first, and their buttons then say so.
POEMS_PER_CHAT = 1000
CHOICES_PER_CHAT = 200
STEPS_PER_CHAT = 500
FORMS_PER_CHAT = 100
SEEN_PER_CHAT = 500
# Past these, the bot refuses and says why: nothing in an anthology makes way for a newer poem.
ANTHOLOGY_PER_CHAT = 20_000
ANTHOLOGY_PER_MEMBER = 2000
POEMS_PER_BOOK = 3000
THEMES_PER_CHAT = 100
# Games at once, over all the topics of a forum.
SESSIONS_PER_CHAT = 10
# For each person. Past these, the bot refuses and says why.
SAVED_PER_USER = 500
PENDING_PER_USER = 10
# A person's jobs go to the workers one at a time, unless fewer than this are there in all.
SPARE_JOBS = 2
# The jobs for scheduled posts that are at the workers at once. More would slow a person's poem.
SCHEDULED_JOBS = 1
# Messages that wait for their turn in one chat. Past this, only poems, boards and results join.
OUTBOX_PER_CHAT = 200
# A minute in a group, as shares of the messages that it may be sent: one member's commands and
# the answers to them, and the poems, at two messages each, for one member and for all.
MEMBER_ANSWERS = 0.3
MEMBER_POEMS = 0.2
GROUP_POEMS = 0.4
# In all. Past the first two, updates wait at Telegram: so many being handled, and so many seconds
# of messages waiting for the total rate.
UPDATES_IN_HAND = 500
BACKLOG_SECONDS = 20
BANS = 100_000

PROMPT_SECONDS = 900
INLINE_SECONDS = 60
# How long a reply to one of the bot's messages in a group is understood.
TAG_SECONDS = 30 * 24 * 3600
DOUBLE_TAP_SECONDS = 1.5


@dataclass(frozen=True)
class Rates:
    chat_per_second: float = 1
    group_per_minute: int = 20
    total_per_second: int = 30


def share(group_rate: int, part: float) -> int:
    return max(round(group_rate * part), 1)
