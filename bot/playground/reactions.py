"""Telegram's rules for a bot's reaction to a message."""

from bot.playground.chats import Chat
from bot.playground.errors import Json, bad_request

# None has a variation selector: with one, ❤ and ✍ are refused.
_EMOJI = """
    ☃ ⚡ ✍ ❤ ❤\u200d🔥 🆒 🌚 🌭 🍌 🍓 🍾 🎃 🎄 🎅 🎉 🏆 🐳 👀 👌
    👍 👎 👏 👨\u200d💻 👻 👾 💅 💊 💋 💔 💘 💩 💯 🔥 🕊 🖕 🗿 😁 😇
    😈 😍 😎 😐 😘 😡 😢 😨 😭 😱 😴 🙈 🙉 🙊 🙏 🤓 🤔 🤗 🤝
    🤡 🤣 🤨 🤩 🤪 🤬 🤮 🤯 🤷 🤷\u200d♀ 🤷\u200d♂ 🥰 🥱 🥴 🦄 🫡
"""
EMOJI = frozenset(_EMOJI.split())


def checked_emoji(chat: Chat, reactions: list[Json]) -> list[str]:
    if len(reactions) > 1:
        raise bad_request("REACTIONS_TOO_MANY")
    for reaction in reactions:
        is_known = reaction["type"] == "emoji" and reaction["emoji"] in EMOJI
        if not is_known or not chat.allows_reactions:
            raise bad_request("REACTION_INVALID")
    return [reaction["emoji"] for reaction in reactions]
