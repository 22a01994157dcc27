"""The bot's open questions, and which of them a message answers."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from telegram import Message

from bot import limits
from bot.domain.buttons import data_under
from bot.domain.place import Place
from bot.domain.records import Prompt
from bot.domain.turn import Person, Press, Turn
from bot.games.manager import GameManager
from bot.outbox.outbox import Outbox
from bot.parsing.commands import parse_command, whole
from bot.storage.store import Store
from bot.storage.users import ENTRY_PROMPT
from bot.views.view import View, mention, spaced
from lingxi_core import InputError, understand
from lingxi_core.text.normalise import ANY_HAN

# The question for a contest's poem.
ENTRY = "entry"
# The questions that change a poem or a setting. Telegram does not say when a reply bar is
# dismissed, so a text that is no reply and could be a title is taken as one.
_NEED_A_REPLY = ("line", "value")
_TAKE_A_POEM = ("edit", "refill")
_ASKS_FOR_A_POEM = re.compile("[写寫来來作]一?[首段篇].*[诗詩歌]|^.{0,8}[写寫来來]一?首")


@dataclass(frozen=True)
class Prompts:
    store: Store
    outbox: Outbox
    games: GameManager

    async def ask(self, turn: Turn, view: View, question: str, *args: object) -> None:
        prompt = Prompt(question=question, args=tuple(map(str, args)), text=view.plain)
        await self.store.user(turn.person.id).set_prompt(turn.place.chat, prompt)
        # A press quotes the bot's own message, so only a mention aims the reply box at its person.
        if isinstance(turn, Press) and turn.place.is_group and turn.person.name:
            view = replace(view, text=spaced(mention(turn.person.id, turn.person.name), view.text))
        # Only a new message can open the reply box.
        slot = turn.own_slot() if view.asks is None else turn.new_slot()
        self.outbox.reply(turn, replace(view, tag=prompt.tag), slot)

    async def drop(self, turn: Turn) -> bool:
        """False if none was open."""
        return await self.store.user(turn.person.id).drop_prompt(turn.place.chat)

    async def close(self, turn: Turn, answered: Prompt) -> None:
        """Unless its answer has led to the next question."""
        if await self.store.user(turn.person.id).prompt(turn.place.chat) in (answered, None):
            await self.drop(turn)

    async def answered_by(self, message: Message) -> Prompt | None:
        """In private nearly any text answers. In a group, only its member's reply to it."""
        place, text = Place.of(message), whole(message.text).strip()
        if parse_command(text):
            return None
        prompt = await self.store.user(Person.author_of(message).id).prompt(place.chat)
        if not place.is_group:
            if entry := await self._entry_replied_to(place, message):
                return entry
            if prompt and _stands_alone(message) and not _answers_alone(prompt, text):
                prompt = None
            return prompt or await self._awaited_entry(place, text)
        if prompt and (replied := message.reply_to_message):
            return prompt if await self.outbox.tag_of(place, replied.id) == prompt.tag else None
        return None

    async def _entry_replied_to(self, private: Place, message: Message) -> Prompt | None:
        """Two contests can be waiting for one person."""
        replied = message.reply_to_message
        tag = await self.outbox.tag_of(private, replied.id) if replied else ()
        if tag[:1] != (ENTRY,) or "\n" not in whole(message.text).strip():
            return None
        latest = await self.store.user(private.chat).prompt(ENTRY_PROMPT)
        return latest if latest and latest.tag == tag else Prompt(question=ENTRY, args=tag[1:])

    async def _awaited_entry(self, private: Place, text: str) -> Prompt | None:
        """A single line or a request is no entry, unless it comes just after the question."""
        if not (prompt := await self.store.user(private.chat).prompt(ENTRY_PROMPT)):
            return None
        loop = self.games.get(int(prompt.args[0]))
        is_fresh = self.games.clock.now() - prompt.asked < limits.PROMPT_SECONDS
        if "\n" in text:
            return prompt if is_fresh or not _is_request(text) else None
        is_awaited = is_fresh and loop and loop.game.takes_entries and not self.games.at(private)
        return prompt if is_awaited else None


def _is_request(text: str) -> bool:
    with suppress(InputError):
        return understand(text).kind != "pasted"
    return False


def _stands_alone(message: Message) -> bool:
    """A reply to a poem or a board, which have buttons, is no reply to a question."""
    replied = message.reply_to_message
    return not replied or bool(data_under(replied))


def _answers_alone(prompt: Prompt, text: str) -> bool:
    """Whether a text that is no reply is more likely an answer than something new."""
    if prompt.question in _NEED_A_REPLY:
        return not ANY_HAN.search(text)
    if prompt.question in _TAKE_A_POEM:
        return "\n" in text
    if prompt.question in ("gift", "rhymes"):
        return not _ASKS_FOR_A_POEM.search(text)
    return prompt.question != "name"
