"""Where a message belongs."""

from dataclasses import dataclass
from typing import Self

from telegram import MaybeInaccessibleMessage, Message
from telegram.constants import ChatType

from bot.domain.authors import Frozen


class Place(Frozen):
    """A chat, or one topic of a forum."""

    chat: int
    topic: int | None = None
    is_channel: bool = False

    @classmethod
    def of(cls, message: MaybeInaccessibleMessage) -> Self:
        # A reply in an ordinary group has a thread id too, which Telegram refuses to take back.
        if isinstance(message, Message) and message.is_topic_message:
            return cls(chat=message.chat.id, topic=message.message_thread_id)
        return cls(chat=message.chat.id, is_channel=message.chat.type == ChatType.CHANNEL)

    @property
    def is_group(self) -> bool:
        """Or a channel, which has the same rates and shares its settings in the same way."""
        return self.chat < 0

    @property
    def has_members(self) -> bool:
        """A group, and no channel."""
        return self.is_group and not self.is_channel


def in_thread(message: MaybeInaccessibleMessage) -> bool:
    """Among the comments under a channel's post, or in another chain of replies."""
    return (
        bool(isinstance(message, Message) and message.message_thread_id)
        and not Place.of(message).topic
    )


@dataclass(eq=False)
class Slot:
    """One message of the bot's. The first view shown in it is sent; later ones edit it."""

    place: Place
    id: int | None = None
    reply_to: int | None = None
    # Telegram has said no to its last call, so another try would be of no use.
    is_refused: bool = False

    def is_same(self, other: "Slot") -> bool:
        return self is other or (self.id is not None and self.id == other.id)
