"""What a person is in a group. Telegram is asked each time, so a change counts at once."""

from dataclasses import replace

from telegram import Bot, ChatMember, ChatMemberRestricted
from telegram.constants import ChatType
from telegram.error import TelegramError

from bot.domain.turn import Declined, Person, Press, Turn

# A lookup holds up its chat, and a press is answered without it.
LOOKUP_SECONDS = 5


def is_gone(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return not member.is_member
    return member.status in (ChatMember.LEFT, ChatMember.BANNED)


async def membership(bot: Bot, chat: int, user: int) -> ChatMember | None:
    """None when Telegram does not say."""
    # Any member may write as a channel of theirs, which is no member itself.
    if user < 0:
        return None
    try:
        return await bot.get_chat_member(chat, user, read_timeout=LOOKUP_SECONDS)
    except TelegramError:
        return None


async def as_shown(bot: Bot, turn: Turn) -> Person:
    """A press comes under an anonymous admin's own name, where their messages bear the group's.

    A bot that is no admin is told that such an admin has left, which in a closed group nobody else
    who presses can have. In any doubt, there is no name.
    """
    if not (isinstance(turn, Press) and turn.place.has_members):
        return turn.person
    member = await membership(bot, turn.place.chat, turn.person.id)
    has_left = member and member.status == ChatMember.LEFT
    if getattr(member, "is_anonymous", False) or (has_left and await _is_closed(bot, turn)):
        return replace(turn.person, id=turn.place.chat, name="")
    return turn.person if member and not is_gone(member) else replace(turn.person, name="")


async def _is_closed(bot: Bot, turn: Turn) -> bool:
    """Outsiders can press the buttons in a public group, and under a channel's posts.

    Whoever leaves a basic group keeps its messages, and it has no anonymous admins.
    """
    try:
        chat = await bot.get_chat(turn.place.chat, read_timeout=LOOKUP_SECONDS)
    except TelegramError:
        return False
    return chat.type == ChatType.SUPERGROUP and not (chat.username or chat.linked_chat_id)


async def is_admin(bot: Bot, turn: Turn, chat: int | None = None) -> bool:
    """Of this chat, or else of the turn's own."""
    chat = chat or turn.place.chat
    # In a private chat, in a channel and for an anonymous admin, the person is the chat itself.
    if turn.person.id == chat:
        return True
    member = await membership(bot, chat, turn.person.id)
    return bool(member and member.status in (ChatMember.ADMINISTRATOR, ChatMember.OWNER))


async def require_admin(bot: Bot, turn: Turn, chat: int | None = None) -> None:
    if not await is_admin(bot, turn, chat):
        raise Declined(turn.texts("Only an admin can do that."))


async def may_post(bot: Bot, channel: int, user: int) -> bool:
    member = await membership(bot, channel, user)
    return bool(member and can_post(member))


def can_post(member: ChatMember) -> bool:
    """In a channel."""
    return member.status == ChatMember.OWNER or bool(getattr(member, "can_post_messages", False))
