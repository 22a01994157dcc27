"""What waits in the outbox, and the Bot API calls that it becomes."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from markupsafe import escape
from telegram import (
    Bot,
    ForceReply,
    InlineKeyboardMarkup,
    InputMediaPhoto,
    LinkPreviewOptions,
    Message,
    ReplyParameters,
)
from telegram.constants import ParseMode
from telegram.error import BadRequest

from bot.domain.place import Place, Slot
from bot.outbox.rates import Priority
from bot.views.view import View

NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
_GONE = ("message to edit not found", "message can't be edited", "message_id_invalid")


# Any other call that counts against a chat's rate, such as a poll.
Call = Callable[[Bot, Place], Awaitable[Any]]


@dataclass(eq=False)
class QueuedCall:
    slot: Slot
    content: View | Call
    priority: Priority
    # All its failed attempts, and those of them that may be its own fault.
    failures: int = 0
    errors: int = 0
    delivered: asyncio.Future[bool] = field(default_factory=asyncio.Future)

    def settle(self, delivered: bool) -> None:
        if not self.delivered.done():
            self.delivered.set_result(delivered)


class MessageGone(Exception):
    """The message to edit was deleted."""


class MediaRefused(Exception):
    """The group does not let the bot send pictures, or files."""


async def put(bot: Bot, slot: Slot, content: View | Call) -> None:
    """Make exactly one call."""
    if not isinstance(content, View):
        await content(bot, slot.place)
        return
    try:
        if slot.id is None:
            slot.id = (await _send(bot, slot, content)).message_id
        else:
            await _edit(bot, slot, content)
    except BadRequest as error:
        said = error.message.lower()
        if any(reason in said for reason in _GONE):
            raise MessageGone from None
        if content.in_words and re.search("not enough rights|chat_send_.*_forbidden", said):
            raise MediaRefused from None
        if "not modified" not in said:
            raise


async def _send(bot: Bot, slot: Slot, view: View) -> Message:
    text, markup = str(escape(view.text)), _reply_box(slot, view) or _keyboard(view)
    reply = slot.reply_to and ReplyParameters(slot.reply_to, allow_sending_without_reply=True)
    common: dict[str, Any] = {
        "chat_id": slot.place.chat,
        "message_thread_id": slot.place.topic,
        "reply_parameters": reply or None,
        "parse_mode": ParseMode.HTML,
        "reply_markup": markup,
    }
    if view.photo:
        return await bot.send_photo(photo=view.photo, caption=text, **common)
    if view.document:
        name, data = view.document
        return await bot.send_document(document=data, filename=name, caption=text, **common)
    return await bot.send_message(text=text, link_preview_options=NO_PREVIEW, **common)


async def _edit(bot: Bot, slot: Slot, view: View) -> None:
    text = str(escape(view.text))
    common: dict[str, Any] = {
        "chat_id": slot.place.chat,
        "message_id": slot.id,
        "reply_markup": _keyboard(view),
    }
    if view.photo:
        media = InputMediaPhoto(view.photo, caption=text, parse_mode=ParseMode.HTML)
        await bot.edit_message_media(media, **common)
    else:
        await bot.edit_message_text(
            text, parse_mode=ParseMode.HTML, link_preview_options=NO_PREVIEW, **common
        )


def _keyboard(view: View) -> InlineKeyboardMarkup | None:
    return InlineKeyboardMarkup(view.keyboard) if view.keyboard else None


def _reply_box(slot: Slot, view: View) -> ForceReply | None:
    # In a group, only a reply can aim the box at one member.
    if view.asks is None or (slot.place.is_group and not slot.reply_to):
        return None
    return ForceReply(selective=slot.place.is_group, input_field_placeholder=view.asks or None)
