"""/link and /unlink: the channel that a group publishes in."""

import re
from dataclasses import dataclass

from telegram import Bot, ChatFullInfo, MessageOriginChannel
from telegram.constants import ChatType
from telegram.error import BadRequest, Forbidden

from bot.domain.club import Link
from bot.domain.turn import Declined, Press, Turn
from bot.handlers.members import LOOKUP_SECONDS, may_post, require_admin
from bot.outbox.outbox import Outbox
from bot.parsing.commands import narrow
from bot.storage.store import Store
from bot.views import club as views
from bot.views.view import shorten
from lingxi_core import InputError

_TITLE_CHARS = 32
_CHANNEL = re.compile(
    r"(-100\d{1,16})|(?:@|(?:https?://)?t\.me/(?:s/)?)?([a-z]\w{3,31})(?:/\d*)?", re.I | re.A
)


@dataclass(frozen=True)
class Linking:
    bot: Bot
    store: Store
    outbox: Outbox

    async def link(self, turn: Turn, text: str) -> None:
        _ = turn.texts
        if turn.place.is_channel:
            self.outbox.reply(turn, views.link_code(_, turn.place.chat))
        elif not turn.place.is_group:
            raise Declined(_("Send that in the group whose winners are to be published."))
        elif name := _named(turn, text):
            await self._link_named(turn, name)
        else:
            link = (await self.store.chat(turn.place.chat).club()).link
            self.outbox.reply(turn, views.link_view(_, link) if link else views.link_help(_))

    async def press(self, press: Press) -> None:
        await require_admin(self.bot, press)
        channel = await self._channel(press, press.button.number(0))
        link = await self._link(press, channel, bool(press.button.number(1)))
        self.outbox.reply(press, views.link_view(press.texts, link), press.panel_slot())

    async def unlink(self, turn: Turn, _text: str) -> None:
        """An admin of either can end it."""
        _, chat = turn.texts, self.store.chat(turn.place.chat)
        await require_admin(self.bot, turn)
        if turn.place.is_channel:
            was_linked = await self.store.unlink_channel(turn.place.chat)
        else:
            was_linked = bool((await chat.club()).link)
            await chat.change_club(lambda club: club.changed(link=None))
        self.outbox.reply(
            turn, _("They are no longer linked.") if was_linked else _("Nothing is linked here.")
        )

    async def _link_named(self, turn: Turn, name: int | str) -> None:
        await require_admin(self.bot, turn)
        channel = await self._channel(turn, name)
        if turn.person.id == turn.place.chat:
            self.outbox.reply(turn, views.link_question(turn.texts, channel.id))
        else:
            self.outbox.reply(
                turn, views.link_view(turn.texts, await self._link(turn, channel, True))
            )

    async def _channel(self, turn: Turn, name: int | str) -> ChatFullInfo:
        try:
            chat = await self.bot.get_chat(name, read_timeout=LOOKUP_SECONDS)
        except (BadRequest, Forbidden):
            chat = None
        if (
            chat
            and chat.type == ChatType.CHANNEL
            and await may_post(self.bot, chat.id, self.bot.id)
        ):
            return chat
        raise Declined(
            turn.texts(
                "I cannot post in that channel. Check its name, and make me an admin who may post."
            )
        )

    async def _link(self, turn: Turn, channel: ChatFullInfo, with_daily: bool) -> Link:
        if not await may_post(self.bot, channel.id, turn.person.id):
            raise Declined(
                turn.texts("Only an admin here who may also post in that channel can link them.")
            )
        title = shorten(channel.title or "", _TITLE_CHARS)
        link = Link(channel=channel.id, title=title, with_daily=with_daily)
        await self.store.link(turn.place.chat, link)
        return link


def _named(turn: Turn, text: str) -> int | str | None:
    """By its id, name or address, or by a post of its that the command replies to."""
    if not text:
        origin = turn.replied and turn.replied.forward_origin
        return origin.chat.id if isinstance(origin, MessageOriginChannel) else None
    if not (found := _CHANNEL.fullmatch(narrow(text))):
        raise InputError("Give the channel's @name. If it has none, post /link in it.")
    return int(found[1]) if found[1] else f"@{found[2]}"
