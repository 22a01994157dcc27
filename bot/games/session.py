"""A game in its chat, as it is stored."""

from typing import Generic, TypeVar

from pydantic import Field

from bot.domain.authors import NOBODY
from bot.domain.club import DEFAULT_ZONE
from bot.domain.place import Place, Slot
from bot.domain.records import Credit, Draft, Record, StoredPoem, StoredRequest
from bot.games.rules import Game, Line, texts_of
from bot.i18n import Texts
from bot.parsing.times import DAY

G = TypeVar("G", bound=Game)


class Session(Record, Generic[G]):
    # It takes the ids of all the poems that it may make, so filing them twice does no harm.
    id: int
    place: Place
    # The title, and the settings that the model writes with.
    request: StoredRequest
    language: str
    traditional: bool = False
    # Part of a contest's link, so that only those who saw the board can enter.
    secret: str = ""
    board: int | None = None
    # What its messages reply to, to stay in the thread that it began in.
    thread: int | None = None
    # The edition of the board that has been sent. See GameType.edition.
    edition: int = 0
    # The stubs that its result and its publication fill, by chat and name.
    stubs: dict[str, int] = Field(default_factory=dict)
    # A schedule opened it, and no member.
    is_scheduled: bool = False
    # As they were at its start: the chat's time zone, and the name of the channel that it is
    # published in, if an admin or the schedule has started it.
    zone: str = DEFAULT_ZONE
    channel: str = ""
    game: G

    @property
    def is_long(self) -> bool:
        """It goes on in the background, so a bare /done or /cancel is not meant for it."""
        return self.is_scheduled or self.game.seconds > DAY

    @property
    def texts(self) -> Texts:
        return Texts(self.language)

    def new_slot(self) -> Slot:
        return Slot(self.place, reply_to=self.thread)

    @property
    def poems(self) -> list[StoredPoem]:
        """In the game's order. They belong to no one member, but to those whom they credit."""
        titles, winners = self.game.titles, self.game.winners
        drafts = (
            self._draft(lines, titles.get(index, self.request.title), index in winners)
            for index, lines in enumerate(self.game.poems)
        )
        return [
            StoredPoem(id=id, owner=NOBODY.id, draft=draft)
            for id, draft in enumerate(drafts, self.id)
        ]

    def _draft(self, lines: tuple[Line, ...], title: str, won: bool) -> Draft:
        game, authors = self.game, tuple(line.author for line in lines)
        credit = Credit(game=game.kind, authors=authors, is_joint=game.is_joint, won=won)
        request = self.request.model_copy(update={"task": "poem"})
        return Draft.credited(title, texts_of(lines), request, credit, self.traditional)
