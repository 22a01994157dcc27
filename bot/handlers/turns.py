"""Makes a Turn of a message or a press, from what is stored about its chat and its person."""

from dataclasses import dataclass
from typing import Any

from telegram import Message

from bot.delivery.orders import check_words
from bot.domain.place import Place, in_thread
from bot.domain.turn import Person, Turn
from bot.i18n import TRADITIONAL, Texts
from bot.storage.store import Store
from lingxi_core.text.blocklist import Blocklist
from lingxi_core.text.conversion import is_traditional

# Enough of a message to tell its script by.
_SAMPLE_CHARS = 200


@dataclass(frozen=True)
class Turns:
    store: Store
    blocklist: Blocklist

    async def begin(self, place: Place, person: Person, typed: str = "", **more: Any) -> Turn:
        """`more` are further fields of the Turn."""
        preferences = await self.store.chat(place.chat).preferences()
        own = await self.store.chat(person.id).preferences() if place.is_group else preferences
        texts = Texts(preferences.language or own.language or person.language)
        # Every title, line and entry that anyone types passes here.
        check_words(texts, self.blocklist, typed)
        traditional = await self._script(person, typed)
        if traditional is None:
            traditional = texts.language == TRADITIONAL
        return Turn(place, person, preferences, texts, traditional, **more)

    async def of_message(self, message: Message, update: str, typed: str = "") -> Turn:
        place, person = Place.of(message), Person.author_of(message)
        return await self.begin(
            place,
            person,
            typed,
            message=message.id,
            replied=message.reply_to_message,
            in_thread=in_thread(message),
            update=update,
            chat_title=message.chat.effective_name or "",
        )

    async def _script(self, person: Person, typed: str) -> bool | None:
        """What this text shows, or else what the person's last telling text showed."""
        user = self.store.user(person.id)
        known, shown = await user.writes_traditional(), is_traditional(typed[:_SAMPLE_CHARS])
        if shown is not None and shown != known:
            await user.set_writes_traditional(shown)
        return known if shown is None else shown
