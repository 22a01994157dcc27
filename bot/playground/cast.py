"""The people and the shared chats of the page."""

from functools import cache, lru_cache

from opencc import OpenCC

from bot.playground.chats import Chat, Member
from bot.playground.errors import Json
from bot.playground.people import new_user
from bot.playground.world import World

# The ids never change, so each member finds their settings and saved poems after a restart.
MEMBERS = {1001: "梅", 1002: "兰", 1003: "竹", 1004: "菊"}
HOST_ID = 1001
# The first of the crowd stands for all of it in the page's switcher.
CROWD_ID = 2001
CROWD = dict(enumerate("松荷桂柳桃杏李枫桐榆槐杉柏棠樱莲芷蕙萱薇芦苇蒲茶橘梨榕樟葵藤", CROWD_ID))
GROUP_ID = -1_000_000_001_001
CHANNEL_ID = -1_000_000_001_002
_NAMES = MEMBERS | CROWD


def user(member: int, language: str) -> Json:
    return new_user(member, spelled(_NAMES[member], language), language)


def group(world: World) -> Chat:
    if GROUP_ID not in world.chats:
        # As in a group whose only bot has said hello: a bare /command reaches it.
        world.new_chat(GROUP_ID, "supergroup", "诗社").bot_has_spoken = True
    return _with_everyone(world.chats[GROUP_ID])


def channel(world: World) -> Chat:
    if CHANNEL_ID not in world.chats:
        world.new_chat(CHANNEL_ID, "channel", "诗刊", "shikan")
    return _with_everyone(world.chats[CHANNEL_ID])


def _with_everyone(chat: Chat) -> Chat:
    """A chat from an older transcript lacks the crowd."""
    for member, name in _NAMES.items():
        status = "creator" if member == HOST_ID else "member"
        chat.members.setdefault(member, Member(new_user(member, name, None), status))
    return chat


@lru_cache
def spelled(text: str, language: str) -> str:
    """Telegram gives a bot one "zh" for both scripts, so the page converts its menus itself."""
    return str(_traditional().convert(text)) if language == "zh-hant" else text


@cache
def _traditional() -> OpenCC:
    return OpenCC("s2tw")
