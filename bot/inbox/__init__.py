"""Updates come in through here, by polling or by webhook. No kill loses one."""

from bot.inbox.inbox import Inbox

__all__ = ["Inbox"]
