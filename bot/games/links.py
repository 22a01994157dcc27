"""Links that open the private chat at a game: for its members, and for its host."""

import re
from typing import Any

from bot.games.session import Session

MEMBER, HOST = "contest", "host"
LINK = re.compile(rf"({MEMBER}|{HOST})-(\d{{1,18}})-(\w+)", re.ASCII)


def link(session: Session[Any], username: str, role: str = MEMBER) -> str:
    return f"https://t.me/{username}?start={role}-{session.id}-{session.secret}"
