"""What a message replies to: one of the bot's poems, or somebody's text."""

from dataclasses import dataclass

from telegram import Message
from telegram.constants import ChatType

from bot.domain.buttons import Action, Button, data_under
from bot.domain.records import StoredPoem
from bot.domain.turn import Turn
from bot.parsing.commands import whole
from bot.storage.store import Store

# Between them, under every message that shows one poem. Each names it first.
_POEM_ACTIONS = (Action.CARD, Action.MORE, Action.DONE, Action.DELETE)


def poem_under(message: Message | None) -> int | None:
    return _named_by(message, _POEM_ACTIONS)


def daily_under(message: Message | None) -> int | None:
    """The poem of a daily post that members can answer."""
    return _named_by(message, (Action.ANSWER,))


def _named_by(message: Message | None, actions: tuple[Action, ...]) -> int | None:
    buttons = filter(None, map(Button.decode, data_under(message) if message else ()))
    return next((button.number(0) for button in buttons if button.action in actions), None)


def is_bots(message: Message | None, bot: int) -> bool:
    """A channel's posts name no author, so there only its buttons can tell."""
    if message and message.chat.type == ChatType.CHANNEL:
        return any(map(Button.decode, data_under(message)))
    return bool(message and message.from_user and message.from_user.id == bot)


@dataclass(frozen=True)
class Quoting:
    store: Store
    bot_id: int

    async def poem(self, turn: Turn) -> StoredPoem | None:
        id = poem_under(turn.replied) if is_bots(turn.replied, self.bot_id) else None
        return await self.store.chat(turn.place.chat).poem(id) if id else None

    async def text(self, turn: Turn) -> tuple[str, ...]:
        """The lines of a poem of the bot's, or of anyone else's message."""
        if stored := await self.poem(turn):
            return stored.draft.poem.lines
        is_theirs = turn.replied and not is_bots(turn.replied, self.bot_id)
        return tuple(whole(turn.replied.text).splitlines()) if turn.replied and is_theirs else ()
