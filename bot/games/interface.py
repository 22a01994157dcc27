"""What the bot needs to know of a game. Nothing else tells one game from another."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from bot.domain.authors import Author
from bot.games import boards
from bot.games.events import AskHints, Event, Move
from bot.games.inputs import read_lines
from bot.games.rules import Ending, Line, LineGame, Refused
from bot.games.session import G, Session
from bot.i18n import N_, Texts
from bot.outbox.outbox import Outbox
from bot.parsing.options import NAMES, Options
from bot.parsing.requests import merge, titled
from bot.parsing.times import DAY, join_units, read_seconds
from bot.views.poems import poem_view
from bot.views.view import View, lines, paragraphs
from lingxi_core import InputError, Request
from lingxi_core.request import OPTIONS

L = TypeVar("L", bound=LineGame)


@dataclass(frozen=True)
class Setup:
    """What follows a game's command: a title, options, and perhaps the first lines."""

    options: Options
    # Fields of the game itself, such as its `seconds`.
    terms: dict[str, Any]
    opening: tuple[str, ...] = ()


class GameType(ABC, Generic[G]):
    rules: type[G]
    # Untranslated: for the menu of commands, and for the menu of games.
    summary: str
    about: str
    # What `time=` is by default, and the seconds that a bare `time=1` stands for.
    usual_seconds: int
    time_unit = 60
    most_seconds = DAY
    # Each with its other names. `terms` reads them.
    own_options: tuple[str, ...] = ("time 时限 限时 时间",)
    # Games of one lane cannot be on in one place at once.
    lane = "lines"
    # How often a board that shows the time left is looked at, if nothing else happens.
    refresh_seconds: float = 30
    needs_group = True
    # The moves that set the model to work, and so count against their member's limits.
    charged: tuple[type[Move], ...] = (AskHints,)
    # A pick may show its member's name, so an anonymous admin's is made in the group's.
    signs_picks = True

    @property
    def kind(self) -> str:
        return str(self.rules.model_fields["kind"].default)

    @property
    def option_names(self) -> dict[str, str]:
        return NAMES | {name: each.split()[0] for each in self.own_options for name in each.split()}

    def read_setup(self, text: str) -> Setup:
        return self.setup_of(titled(join_units(text), self.option_names), self.usual_seconds)

    def setup_of(self, typed: Options, usual_seconds: float) -> Setup:
        own = {name: value for name, value in typed.items() if name not in OPTIONS}
        options = merge({}, {name: value for name, value in typed.items() if name not in own})
        opening = read_lines("\n".join(filter(None, options.pop("given", ()))))
        return Setup(options, self.terms(own, options, usual_seconds), opening)

    def terms(self, own: Options, options: Options, usual: float) -> dict[str, Any]:
        """From its own options as they were typed, and the request's."""
        return {"seconds": self._time(own, "time", usual)}

    def _time(self, own: Options, name: str, usual: float) -> float:
        if name not in own:
            return usual
        seconds = read_seconds(own[name], self.time_unit)
        if seconds and 1 <= seconds <= self.most_seconds:
            return seconds
        if self.most_seconds == DAY:
            raise InputError("time takes from 1 second to 24 hours, such as time=90s or time=10m.")
        raise InputError(
            "{option} takes from 1 second to {most} days, such as 10m, 12h or 7d.",
            option=name, most=self.most_seconds // DAY,
        )  # fmt: skip

    def request(self, asked: Request) -> Request:
        """The settings that the model writes with."""
        return asked

    def create(self, setup: Setup, request: Request, host: Author) -> G:
        if setup.opening:
            raise Refused(N_("Just the title, please. Poems are handed in privately."))
        return self.rules.model_validate({"host": host} | setup.terms)

    @abstractmethod
    def board(self, session: Session[G], username: str, now: float) -> View:
        """While it is on. A reply to a board is a Write, if the board has a game's button."""

    def edition(self, game: G, now: float) -> int:
        """When this rises, the board is sent anew, at the foot of the chat."""
        return 0

    def toast(self, _: Texts, game: G, move: Move) -> str | None:
        """What a member is told whose press has made this move."""
        return None

    def written(self, session: Session[G]) -> str | None:
        """What stays on its board if it is called off."""
        return None

    def closed_board(self, session: Session[G]) -> View:
        _, game, heading = session.texts, session.game, boards.heading(session)
        if game.ending is Ending.CANCELLED:
            text = paragraphs(heading, self.written(session), _("Called off."))
        elif game.poems:
            text = lines([heading, _("Over. The result is below ↓")])
        else:
            text = lines([heading, _("Nobody joined in this time. /session starts anew.")])
        return boards.closed_view(session, text)

    def result(self, session: Session[G]) -> View:
        """Of a game that has ended with poems."""
        _, view = session.texts, poem_view(session.texts, session.poems[0])
        is_idle = session.game.ending is Ending.IDLE
        note = _("All went quiet, so I have kept it as it is.") if is_idle else None
        return View(paragraphs(view.text, note), view.keyboard)

    def publication(self, session: Session[G]) -> list[View]:
        """What a game that has ended posts in its group's channel."""
        return []

    async def perform(self, outbox: Outbox, session: Session[G]) -> Event | None:
        """Do the game's `task`, and say what came of it. Called once more when it has ended."""
        return None


class LineGameType(GameType[L]):
    usual_lines: int

    def request(self, asked: Request) -> Request:
        """These poems rhyme, unless the chat or the command says otherwise."""
        size = asked.lines or max(self.usual_lines, len(asked.acrostic))
        return asked.changed(task="lines", lines=size, rhyme=asked.rhyme or "auto")

    def create(self, setup: Setup, request: Request, host: Author) -> L:
        opening = [
            Line(text=text, author=host, serial=n) for n, text in enumerate(setup.opening, 1)
        ]
        fields = {"host": host, "size": request.lines, "lines": opening}
        return self.rules.model_validate(fields | setup.terms)

    def written(self, session: Session[L]) -> str:
        return boards.written(session)
