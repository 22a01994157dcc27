"""One person's message or press, as plain data."""

from dataclasses import dataclass, field
from typing import Self

from telegram import Message, Update, User

from bot.domain.buttons import Button
from bot.domain.place import Place, Slot
from bot.domain.records import Preferences
from bot.i18n import Texts, language_of


class Declined(Exception):
    """The bot will not do this. The text, already translated, tells the person why."""


class TryAgain(Declined):
    """It is refused only for now. Since its person will ask again, it must never be served."""


def message_of(update: Update) -> Message | None:
    """A new message in one of the bot's own chats or channels."""
    return update.message or update.channel_post


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    # Of their Telegram app.
    language: str

    @classmethod
    def of(cls, user: User) -> Self:
        return cls(user.id, user.first_name, language_of(user.language_code))

    @classmethod
    def author_of(cls, message: Message) -> Self:
        """Anonymous admins and channels share one fake user, so their chat stands for them."""
        # Only admins post in a channel, whoever a post is signed by.
        chat = message.chat if Place.of(message).is_channel else message.sender_chat
        if chat:
            return cls(chat.id, chat.title or "", language_of(None))
        assert message.from_user
        return cls.of(message.from_user)


@dataclass(frozen=True)
class Turn:
    place: Place
    person: Person
    # The chat's settings, and the language that this person is answered in.
    preferences: Preferences
    texts: Texts
    # Whether this person's poems are written in traditional characters.
    traditional: bool = False
    # Their message, or the one whose button they pressed.
    message: int | None = None
    # The message that theirs replies to.
    replied: Message | None = None
    # The message is in a thread, such as the comments under a channel's post.
    in_thread: bool = False
    # The stored update's key. Whatever stores its effect finishes it in the same step.
    update: str | None = None
    chat_title: str = ""

    @property
    def thread(self) -> int | None:
        """Outside forums, only a reply stays in a thread."""
        return self.message if self.in_thread else None

    def new_slot(self) -> Slot:
        """In a group, an answer quotes what it answers. In a channel it is a post of its own."""
        return Slot(self.place, reply_to=self.message if self.place.has_members else None)

    def own_slot(self) -> Slot:
        """Only a press can have a message of the bot's to answer in."""
        return self.new_slot()

    def panel_slot(self) -> Slot:
        """For a panel, which changes in place whoever presses it."""
        return self.new_slot()


@dataclass(frozen=True)
class Press(Turn):
    button: Button = field(kw_only=True)

    @property
    def is_owners(self) -> bool:
        return self.button.owner == self.person.id

    def own_slot(self) -> Slot:
        """The pressed message if it is this person's. Anyone else gets a message of their own."""
        return Slot(self.place, self.message) if self.is_owners else self.new_slot()

    def panel_slot(self) -> Slot:
        return Slot(self.place, self.message)
