"""The bot's command menus, by scope and language."""

import re

from bot.playground.chats import ADMINS, Chat
from bot.playground.errors import Json, bad_request

MAX_COMMANDS = 100
MAX_DESCRIPTION = 256

Scope = tuple[str, int | None, int | None]
_SCOPES = (
    "default",
    "all_private_chats",
    "all_group_chats",
    "all_chat_administrators",
    "chat",
    "chat_administrators",
    "chat_member",
)


def checked_language(code: str) -> str:
    if not re.fullmatch(r"([a-z]{2})?", code):
        raise bad_request("invalid language code specified")
    return code


class Menus:
    def __init__(self) -> None:
        self._menus: dict[tuple[Scope, str], list[Json]] = {}

    def set(self, scope: Json | None, language: str, commands: list[Json]) -> None:
        if len(commands) > MAX_COMMANDS:
            raise bad_request("BOT_COMMANDS_TOO_MUCH")
        for command in commands:
            if not re.fullmatch(r"[a-z0-9_]{1,32}", command["command"]):
                raise bad_request("BOT_COMMAND_INVALID")
            if not 0 < len(command["description"].strip()) <= MAX_DESCRIPTION:
                raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
        self._menus[_scope(scope), checked_language(language)] = commands

    def get(self, scope: Json | None, language: str) -> list[Json]:
        return self._menus.get((_scope(scope), checked_language(language)), [])

    def shown_to(self, user: Json, chat: Chat) -> list[Json]:
        """The narrowest scope that has a menu wins, in the user's language before any other."""
        for scope in _scopes_of(user["id"], chat):
            for language in (user.get("language_code", "")[:2], ""):
                if commands := self._menus.get((scope, language)):
                    return commands
        return []


def _scope(scope: Json | None) -> Scope:
    scope = scope or {"type": "default"}
    if scope["type"] not in _SCOPES:
        raise bad_request("can't parse BotCommandScope: Unsupported type specified")
    chat_id = int(scope["chat_id"]) if scope["type"].startswith("chat") else None
    return scope["type"], chat_id, scope["user_id"] if scope["type"] == "chat_member" else None


def _scopes_of(user_id: int, chat: Chat) -> list[Scope]:
    if chat.kind == "channel":
        return []
    if not chat.is_group:
        return [("chat", chat.id, None), ("all_private_chats", None, None), ("default", None, None)]
    scopes: list[Scope] = [
        ("chat_member", chat.id, user_id),
        ("chat_administrators", chat.id, None),
        ("chat", chat.id, None),
        ("all_chat_administrators", None, None),
        ("all_group_chats", None, None),
        ("default", None, None),
    ]
    is_admin = chat.members[user_id].status in ADMINS
    return [scope for scope in scopes if is_admin or "administrators" not in scope[0]]
