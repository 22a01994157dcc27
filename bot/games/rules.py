"""What the games share: a host, a deadline, jobs for the model, and an end.

Rules are a pure state machine: `game.after(event, now)` is the next game, or a refusal.
"""

from abc import abstractmethod
from collections.abc import Hashable
from enum import StrEnum
from typing import Any, ClassVar, Self

from pydantic import ConfigDict, Field

from bot.domain.authors import Author, Frozen, unsigned
from bot.domain.scores import Score
from bot.games.events import (
    Cancel,
    Deserted,
    Event,
    Finish,
    Forget,
    HostMove,
    ModelAnswer,
    Move,
    Tick,
)
from bot.i18n import N_
from lingxi_core import InputError

# How long a game waits for the model, or for Telegram, before it goes on without.
WAIT_SECONDS = 180
# A contest's hundred, and the model's.
MOST_POEMS = 101
OVER = N_("That game is over. /session starts another.")
PRIVATELY = N_("In a contest, poems are handed in privately: use the button.")
CLOSED = N_("This contest takes no more poems.")
BY_REPLY = N_("Only a long contest is on here. To lead it, send the command in reply to its board.")
MOVED_ON = N_("The game has moved on. Have another look at the board.")


class Refused(InputError):
    """The rules do not allow this move."""


class Ending(StrEnum):
    FINISHED = "finished"
    IDLE = "idle"
    CANCELLED = "cancelled"


class Line(Frozen):
    text: str
    author: Author | None = None
    serial: int = 0

    def without(self, member: int) -> Self:
        return self.model_copy(update={"author": unsigned(self.author, member)})


class JobSpec(Frozen):
    """What a game wants of the model: `offers` next lines, or with none a whole poem."""

    number: int
    size: int
    given: tuple[str, ...] = ()
    offers: int = 0
    scheme: str | None = None
    wildness: int | None = None
    # Further options of the request, such as an acrostic.
    options: dict[str, Any] = Field(default_factory=dict)


class Game(Frozen):
    """Stored as JSON after every change, so a new field needs a default."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    # Its poems are the whole group's, so one is kept when its only author asks to be forgotten.
    is_joint: ClassVar[bool] = False

    # Its command, and its name in stored data.
    kind: str
    host: Author
    # The length of a round, or of the silence that ends the game.
    seconds: float
    # Every game that has not ended has one, so none goes on for ever.
    deadline: float = 0
    # What it waits for from the model, and how many jobs it has asked for in all. The
    # aliases are their names in stored games.
    job: JobSpec | None = Field(default=None, alias="wish")
    job_count: int = Field(default=0, alias="wishes")
    # Why the last job came to nothing.
    trouble: str = ""
    ending: Ending | None = None

    def after(self, event: Event, now: float) -> Self:
        if isinstance(event, Forget):
            return self._without(event.member).changed(host=unsigned(self.host, event.member))
        if not self.ending:
            return self._live(event, now)
        if isinstance(event, Move):
            raise Refused(OVER)
        return self

    def _live(self, event: Event, now: float) -> Self:
        match event:
            case Tick() if now < self.deadline:
                return self
            case Tick():
                return (
                    self._answered(ModelAnswer(self.job_count), now)
                    if self.job
                    else self._on_deadline(now)
                )
            case ModelAnswer():
                return self._answered(event, now)
            case Deserted():
                return self._ended(Ending.IDLE)
            case Cancel():
                return self._led_by(event)._ended(Ending.CANCELLED)
            case Finish():
                return self._led_by(event)._on_finish(now)
        return self._on(event, now)

    def _answered(self, answer: ModelAnswer, now: float) -> Self:
        if not self.job or self.job.number != answer.job:
            return self
        calm = self.changed(job=None, trouble=answer.trouble, deadline=now + self.seconds)
        return calm._on_lines(self.job, answer.lines, now)

    def _asking_model(self, now: float, **job: Any) -> Self:
        """With the fields of a JobSpec. Any earlier job is dropped."""
        number = self.job_count + 1
        return self.changed(
            job=JobSpec(number=number, **job),
            job_count=number,
            trouble="",
            deadline=now + WAIT_SECONDS,
        )

    def _led_by(self, order: HostMove) -> Self:
        if not (order.admin or order.by.id == self.host.id):
            raise Refused(N_("Only the host or an admin can do that."))
        return self

    def _ended(self, ending: Ending) -> Self:
        return self.changed(ending=ending, job=None)

    def _unexpected(self, event: Event) -> Self:
        """A move that does not fit is refused, and any other event ignored."""
        if isinstance(event, Move):
            raise Refused(MOVED_ON)
        return self

    def _on_finish(self, now: float) -> Self:
        """The host says that it is done."""
        return self._ended(Ending.FINISHED)

    def _on_deadline(self, now: float) -> Self:
        """Its deadline has passed."""
        return self._ended(Ending.IDLE)

    def _on_lines(self, job: JobSpec, lines: tuple[str, ...], now: float) -> Self:
        """The model has answered its job: with no lines, if that failed."""
        return self

    @abstractmethod
    def _on(self, event: Event, now: float) -> Self:
        """Any other event. Pass what is not for this game to `_unexpected`."""

    @abstractmethod
    def _without(self, member: int) -> Self:
        """With nothing left that names this member."""

    def begun(self, now: float) -> Self:
        return self.changed(deadline=now + self.seconds)

    @property
    @abstractmethod
    def scene(self) -> int:
        """Changes when members have something new to act on, and not with a mere count."""

    @property
    def news(self) -> Hashable:
        """When this changes, the board is edited at once. Other changes wait for spare room."""
        return self.scene

    @property
    def stage_seconds(self) -> float:
        """How long the present wait is in all."""
        return self.seconds

    @property
    @abstractmethod
    def poems(self) -> list[tuple[Line, ...]]:
        """What is worth keeping, once the game has ended: up to MOST_POEMS."""

    @property
    def titles(self) -> dict[int, str]:
        """Of those of its poems that have their own."""
        return {}

    @property
    def winners(self) -> list[int]:
        """Their places among its poems."""
        return []

    @property
    def scores(self) -> list[Score]:
        """What it adds to the group's table, once it has ended."""
        return []

    @property
    def task(self) -> Hashable:
        """Names what it waits for from Telegram, which its type's `perform` then does."""
        return None

    @property
    def takes_entries(self) -> bool:
        """Whether poems can be handed in privately just now."""
        return False


class LineGame(Game):
    """A game in which one poem grows, a line at a time."""

    size: int
    lines: tuple[Line, ...] = ()

    @property
    def poems(self) -> list[tuple[Line, ...]]:
        return [self.lines] if self.lines else []

    def _with_line(self, line: Line, now: float) -> Self:
        """One line on: the game is over, or else its time starts again and its job is dropped."""
        game = self.changed(lines=(*self.lines, line), job=None, deadline=now + self.seconds)
        return game._ended(Ending.FINISHED) if len(game.lines) >= self.size else game

    def _without(self, member: int) -> Self:
        return self.changed(lines=tuple(line.without(member) for line in self.lines))


def texts_of(lines: tuple[Line, ...]) -> tuple[str, ...]:
    return tuple(line.text for line in lines)
