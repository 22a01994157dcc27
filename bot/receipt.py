"""The update that the running task is handling."""

from collections.abc import Awaitable
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass
class Receipt:
    key: str
    # The update stays stored until these are done. Only for a handler that changed nothing,
    # since a restart meanwhile runs it again.
    answers: list[Awaitable[object]] = field(default_factory=list)


current: ContextVar[Receipt | None] = ContextVar("receipt", default=None)
