"""All that can happen to a game."""

from dataclasses import dataclass

from bot.domain.authors import Author


class Event:
    pass


@dataclass(frozen=True)
class Move(Event):
    """What a member does. A move may be refused; an event that comes too late is ignored."""

    by: Author


@dataclass(frozen=True)
class HostMove(Move):
    """A move that the host and the chat's admins may make for everyone."""

    admin: bool


@dataclass(frozen=True)
class Write(Move):
    text: str


@dataclass(frozen=True)
class AskHints(Move):
    pass


@dataclass(frozen=True)
class Pick(Move):
    """A hint or a candidate, from the offer with this number."""

    offer: int
    index: int


@dataclass(frozen=True)
class Steer(Move):
    direction: int


@dataclass(frozen=True)
class Unpick(Move):
    index: int


class Hold(Move):
    """A member sets out to write an entry."""


@dataclass(frozen=True)
class HandIn(Move):
    lines: tuple[str, ...]
    title: str = ""


class Retract(Move):
    """A member takes their entry back."""


@dataclass(frozen=True)
class Strike(HostMove):
    """Remove the entry with this key, or put it back."""

    key: str
    is_removed: bool


@dataclass(frozen=True)
class TakeBack(HostMove):
    """The line with this serial, and the model's answer to it."""

    serial: int


@dataclass(frozen=True)
class Advance(HostMove):
    """End this scene before its time."""

    scene: int


@dataclass(frozen=True)
class Finish(HostMove):
    pass


@dataclass(frozen=True)
class Cancel(HostMove):
    pass


@dataclass(frozen=True)
class ModelAnswer(Event):
    """The model's answer to a job, best first. With no lines, `trouble` says why."""

    job: int
    lines: tuple[str, ...] = ()
    trouble: str = ""
    # From 1: the step of the model's ladder nearest to the settings that it wrote with.
    step: int | None = None


@dataclass(frozen=True)
class Counted(Event):
    """A poll's last count, which is empty if it could not be had."""

    votes: tuple[int, ...]


@dataclass(frozen=True)
class Forget(Event):
    member: int


class Tick(Event):
    pass


class Moved(Event):
    """The group became a supergroup, and the bot's messages stayed behind."""


class Deserted(Event):
    """The bot can no longer play here."""
