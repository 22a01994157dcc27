"""Contest (诗会): poems are handed in, shown unsigned beside the model's, and voted on."""

import hashlib
import random
import secrets
from collections import Counter
from enum import IntEnum
from statistics import median_low
from typing import Any, Self

from pydantic import Field, model_validator

from bot.domain.authors import NOBODY, Author, Frozen
from bot.domain.scores import Score
from bot.games import events
from bot.games.contest.form import Form
from bot.games.events import Event
from bot.games.rules import (
    CLOSED,
    MOST_POEMS,
    MOVED_ON,
    PRIVATELY,
    WAIT_SECONDS,
    Ending,
    Game,
    JobSpec,
    Line,
    Refused,
)
from bot.i18n import N_
from bot.parsing.times import DAY
from lingxi_core.limits import MAX_LINES, MIN_LINES

ENTRANTS = MOST_POEMS - 1
VOTERS = 5000
# With more entries than FEW, one vote each would leave most contests tied.
FEW, PICKS_AMONG_MANY = 12, 3
# Whoever sets out to write has a place for this long.
HOLD_SECONDS = DAY


class Stage(IntEnum):
    COLLECTING = 1
    REVIEWING = 6
    WRITING = 2
    VOTING = 3
    # Only a contest that was stored with a Telegram poll open is in one of these.
    POLLING = 4
    COUNTING = 5


class Entry(Frozen):
    # An empty string is a stanza break. An entry that was erased after the draw has no lines.
    lines: tuple[str, ...]
    title: str = ""
    author: Author | None = None
    # By the host. It stays here, so that it can be put back and its author cannot send another.
    is_removed: bool = False
    # From a Telegram poll.
    votes: int = 0

    @property
    def stands(self) -> bool:
        return bool(self.lines) and not self.is_removed

    def is_by(self, member: int) -> bool:
        return self.author is not None and self.author.id == member


class Contest(Game):
    kind: str = "contest"
    # By default as long as `seconds`, which is for the entries.
    vote_seconds: float | None = None
    # Between the two, for the host to look the entries over.
    review_seconds: float = 0
    with_model: bool = True
    # Entries keep their titles and marks, instead of being set like the model's.
    as_typed: bool = False
    form: Form = Form()
    # Decides the order of the entries.
    draw: int = Field(default_factory=lambda: secrets.randbits(48))
    stage: Stage = Stage.COLLECTING
    # After the draw, each keeps its place here, which is its number.
    entries: tuple[Entry, ...] = ()
    # Members who are writing, and until when each has a place.
    held: dict[int, float] = Field(default_factory=dict)
    # The entries that each voter has voted for.
    ballots: dict[int, tuple[int, ...]] = Field(default_factory=dict)
    poll_message: int | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_before_ballots(cls, stored: dict[str, Any]) -> dict[str, Any]:
        """One that was about to post its poll had the time of its vote still to come."""
        if "sheets_shown" in stored and stored["stage"] == Stage.VOTING:
            return stored | {"deadline": stored["deadline"] + stored["seconds"]}
        return stored

    @property
    def scene(self) -> int:
        return self.stage

    @property
    def news(self) -> tuple[int, int]:
        """A removed entry leaves the ballot at once."""
        return self.stage, len(self.standing) if self.is_drawn else 0

    @property
    def stage_seconds(self) -> float:
        if self.stage is Stage.REVIEWING:
            return self.review_seconds
        return (self.is_drawn and self.vote_seconds) or self.seconds

    @property
    def is_drawn(self) -> bool:
        return self.stage in (Stage.VOTING, Stage.POLLING, Stage.COUNTING)

    @property
    def picks(self) -> int:
        """How many of the drawn entries one may vote for."""
        return 1 if len(self.entries) <= FEW else PICKS_AMONG_MANY

    @property
    def takes_entries(self) -> bool:
        return self.stage is Stage.COLLECTING and not self.ending

    @property
    def standing(self) -> list[int]:
        return [index for index, entry in enumerate(self.entries) if entry.stands]

    @property
    def tally(self) -> list[int]:
        counts = Counter(index for ballot in self.ballots.values() for index in ballot)
        return [entry.votes + counts[index] for index, entry in enumerate(self.entries)]

    @property
    def poems(self) -> list[tuple[Line, ...]]:
        return [
            tuple(Line(text=text, author=entry.author) for text in entry.lines if entry.stands)
            for entry in (self.entries if self.standing else ())
        ]

    @property
    def titles(self) -> dict[int, str]:
        return {index: entry.title for index, entry in enumerate(self.entries) if entry.title}

    @property
    def winners(self) -> list[int]:
        """Those with most votes: several in a tie, and none with no votes or no proper end."""
        tally = self.tally
        most = max((tally[index] for index in self.standing), default=0)
        is_decided = most and self.ending is Ending.FINISHED
        return [index for index in self.standing if is_decided and tally[index] == most]

    @property
    def scores(self) -> list[Score]:
        tally, winners = self.tally, self.winners
        return [
            Score(author=self.entries[at].author, wins=at in winners, votes=tally[at], entered=1)
            for at in (self.standing if self.is_drawn and self.ending is Ending.FINISHED else ())
        ]

    @property
    def task(self) -> Stage | None:
        return self.stage if self.stage is Stage.COUNTING else None

    def key_of(self, entry: Entry) -> str:
        """Names an entry in a button, and does not give its author away."""
        return self._digest(entry.author and entry.author.id)

    def order_for(self, voter: int) -> list[int]:
        """Each reader has an order of their own, so no entry gains from coming first."""
        return sorted(self.standing, key=lambda index: self._digest(voter, index))

    def votes_of(self, voter: int) -> tuple[int, ...]:
        """A vote for a removed entry can be cast anew. Until then it returns with the entry."""
        return tuple(index for index in self.ballots.get(voter, ()) if self.entries[index].stands)

    def places_taken(self, now: float) -> set[int]:
        entered = (self.entries[index].author for index in self.standing)
        writing = {member for member, until in self.held.items() if until > now}
        return writing | {author.id for author in entered if author}

    def _digest(self, *parts: object) -> str:
        return hashlib.blake2b(repr((self.draw, parts)).encode(), digest_size=5).hexdigest()

    def _on(self, event: Event, now: float) -> Self:
        match event:
            case events.Hold() | events.HandIn() | events.Retract():
                return self._on_entrant(event, now)
            case events.Pick() | events.Unpick():
                return self._on_voter(event)
            case events.Strike():
                return self._led_by(event)._strike(event.key, event.is_removed)
            case events.Advance() if self._led_by(event).scene == event.scene:
                return self._on_finish(now)
            case events.Write() if self.takes_entries:
                raise Refused(PRIVATELY)
            case events.Write():
                return self  # Members talk under the ballot.
        return self._on_poll(event, now)

    def _on_entrant(self, move: events.Move, now: float) -> Self:
        member = move.by.id
        if not self.takes_entries:
            raise Refused(CLOSED)
        if any(entry.is_by(member) and entry.is_removed for entry in self.entries):
            raise Refused(
                N_("The host has removed your poem from this contest. You can still vote.")
            )
        if len(self.places_taken(now) - {member}) >= ENTRANTS:
            raise Refused(N_("All {most} places are taken. Come and vote!"), most=ENTRANTS)
        held = {who: until for who, until in self.held.items() if until > now and who != member}
        if isinstance(move, events.Hold):
            return self.changed(held=held | {member: now + HOLD_SECONDS})
        entries = [entry for entry in self.entries if not entry.is_by(member)]
        if isinstance(move, events.HandIn):
            self.form.check(move.lines)
            entries.append(Entry(lines=move.lines, title=move.title, author=move.by))
        return self.changed(entries=tuple(entries), held=held)

    def _on_voter(self, move: events.Pick | events.Unpick) -> Self:
        voter = move.by.id
        if self.stage is not Stage.VOTING or move.index not in self.standing:
            raise Refused(MOVED_ON)
        ballot = tuple(index for index in self.votes_of(voter) if index != move.index)
        if isinstance(move, events.Pick):
            self._check_vote(voter, move.index, ballot)
            ballot = (*ballot, move.index)[-self.picks :]
        return self._with_ballots(self.ballots | {voter: ballot})

    def _check_vote(self, voter: int, index: int, others: tuple[int, ...]) -> None:
        if self.entries[index].is_by(voter):
            raise Refused(N_("That one is yours. Vote for someone else's."))
        if len(others) >= self.picks > 1:
            raise Refused(
                N_("You have cast all {most} votes. Take one back first."), most=self.picks
            )
        if len(self.ballots) >= VOTERS and voter not in self.ballots:
            raise Refused(N_("A round takes up to {most} votes."), most=VOTERS)

    def _with_ballots(self, ballots: dict[int, tuple[int, ...]]) -> Self:
        return self.changed(ballots={voter: ballot for voter, ballot in ballots.items() if ballot})

    def _strike(self, key: str, is_removed: bool) -> Self:
        if not any(self.key_of(entry) == key and entry.lines for entry in self.entries):
            raise Refused(MOVED_ON)
        entries = tuple(
            entry.changed(is_removed=is_removed) if self.key_of(entry) == key else entry
            for entry in self.entries
        )
        if sum(entry.stands and bool(entry.author) for entry in entries) > ENTRANTS:
            raise Refused(N_("All {most} places are taken. Come and vote!"), most=ENTRANTS)
        return self.changed(entries=entries)

    def _on_poll(self, event: Event, now: float) -> Self:
        match event, self.stage:
            case events.Counted(votes), Stage.COUNTING:
                return self._with_poll_votes(votes)._ended(Ending.FINISHED)
            case events.Moved(), Stage.POLLING:
                return self._with_poll_votes((0,) * len(self.entries))._voting(now)
        return self._unexpected(event)

    def _with_poll_votes(self, votes: tuple[int, ...]) -> Self:
        if len(votes) != len(self.entries):
            return self
        pairs = zip(self.entries, votes, strict=True)
        return self.changed(entries=tuple(entry.changed(votes=count) for entry, count in pairs))

    def _on_finish(self, now: float) -> Self:
        """Each time ends one stage."""
        match self.stage:
            case Stage.COLLECTING if self.review_seconds and self.standing:
                return self.changed(stage=Stage.REVIEWING, deadline=now + self.review_seconds)
            case Stage.COLLECTING | Stage.REVIEWING:
                return self._close_entries(now)
            case Stage.VOTING:
                return self._ended(Ending.FINISHED)
            case Stage.POLLING:
                return self.changed(stage=Stage.COUNTING, deadline=now + WAIT_SECONDS)
        raise Refused(N_("One moment, I am still thinking."))

    def _on_deadline(self, now: float) -> Self:
        return (
            self._ended(Ending.FINISHED) if self.stage is Stage.COUNTING else self._on_finish(now)
        )

    def _close_entries(self, now: float) -> Self:
        """The model writes last, so that its poem can be as long as the others."""
        if not (self.standing and self.with_model):
            return self._drawn([], now)
        usual = median_low(sum(map(bool, self.entries[at].lines)) for at in self.standing)
        size = self.form.lines or min(max(usual, MIN_LINES), MAX_LINES)
        return self.changed(stage=Stage.WRITING)._asking_model(now, size=size)

    def _on_lines(self, job: JobSpec, lines: tuple[str, ...], now: float) -> Self:
        return self._drawn([Entry(lines=lines)] if lines and self.standing else [], now)

    def _drawn(self, models: list[Entry], now: float) -> Self:
        """Removed entries go for good, so that no number is missing."""
        entries = [*(self.entries[index] for index in self.standing), *models]
        random.Random(self.draw).shuffle(entries)
        game = self.changed(entries=tuple(entries), held={})
        return game._voting(now) if len(entries) > 1 else game._ended(Ending.FINISHED)

    def _voting(self, now: float) -> Self:
        game = self.changed(stage=Stage.VOTING, poll_message=None)
        return game.changed(deadline=now + game.stage_seconds)

    def _without(self, member: int) -> Self:
        """After the draw, an empty entry keeps the others' numbers as they are."""
        erased = (Entry(lines=(), author=NOBODY) if e.is_by(member) else e for e in self.entries)
        game = self.changed(
            entries=tuple(entry for entry in erased if entry.lines or self.is_drawn),
            held={who: until for who, until in self.held.items() if who != member},
        )
        return game._with_ballots({who: b for who, b in self.ballots.items() if who != member})
