"""Vote: for each line the model offers candidates, members add theirs, and most votes win."""

from collections import Counter
from typing import Self

from bot.games.events import Advance, Event, ModelAnswer, Pick, Steer, Write
from bot.games.rules import MOVED_ON, Ending, JobSpec, Line, LineGame, Refused, texts_of
from bot.i18n import N_

CANDIDATES = 4
PROPOSALS = 4
VOTERS = 1000
# So many rounds in a row with nobody taking part end the game.
SILENT_ROUNDS = 2
# A line that is proposed late is on the board for this long all the same.
PROPOSAL_SECONDS = 15
CALMEST, WILDEST = 1, 5


class Vote(LineGame):
    is_joint = True

    kind: str = "vote"
    # Only the model knows its ladder, so both steps come with its first answer.
    wildness: int | None = None
    # At this step, the game's own settings apply exactly.
    first_step: int | None = None
    # The model's in its own ranking, then the members' as they came. Ties go to the earlier.
    candidates: tuple[Line, ...] = ()
    # Each voter's candidate.
    votes: dict[int, int] = {}  # noqa: RUF012
    silent_rounds: int = 0
    anyone_played: bool = False

    def begun(self, now: float) -> Self:
        return self.changed(anyone_played=bool(self.lines))._next_round(now)

    @property
    def scene(self) -> int:
        return self.job_count

    @property
    def news(self) -> tuple[int, int]:
        return self.scene, len(self.candidates)

    @property
    def poems(self) -> list[tuple[Line, ...]]:
        return super().poems if self.anyone_played else []

    @property
    def tally(self) -> list[int]:
        counts = Counter(self.votes.values())
        return [counts[index] for index in range(len(self.candidates))]

    @property
    def _is_attended(self) -> bool:
        return bool(self.votes) or any(line.author for line in self.candidates)

    def _on(self, event: Event, now: float) -> Self:
        match event:
            case Pick():
                return self._vote(event)
            case Write():
                return self._propose(event, now)
            case Steer():
                return self._steer(event.direction)
            case Advance():
                return self._led_by(event)._advance(event.scene, now)
        return self._unexpected(event)

    def _vote(self, pick: Pick) -> Self:
        if pick.offer != self.job_count or not 0 <= pick.index < len(self.candidates):
            raise Refused(N_("That round is over."))
        if len(self.votes) >= VOTERS and pick.by.id not in self.votes:
            raise Refused(N_("A round takes up to {most} votes."), most=VOTERS)
        return self.changed(votes=self.votes | {pick.by.id: pick.index}, anyone_played=True)

    def _propose(self, write: Write, now: float) -> Self:
        proposers = [line.author.id for line in self.candidates if line.author]
        if self.job:
            raise Refused(N_("The next round is about to begin. Send your line again then."))
        if write.text in texts_of(self.candidates):
            raise Refused(N_("That line is already there."))
        if write.by.id in proposers:
            raise Refused(N_("One line each in a round, and yours is on the board."))
        if len(proposers) >= PROPOSALS:
            raise Refused(N_("This round is full. Keep your line for the next."))
        line = Line(text=write.text, author=write.by)
        deadline = max(self.deadline, now + min(PROPOSAL_SECONDS, self.seconds))
        return self.changed(
            candidates=(*self.candidates, line), anyone_played=True, deadline=deadline
        )

    def _steer(self, direction: int) -> Self:
        if self.wildness is None:
            raise Refused(N_("Wait for my first lines, then steer."))
        if direction > 0 and self.wildness == WILDEST:
            raise Refused(N_("This is as wild as it gets."))
        if direction <= 0 and self.wildness == CALMEST:
            raise Refused(N_("This is as calm as it gets."))
        return self.changed(wildness=self.wildness + (1 if direction > 0 else -1))

    def _advance(self, scene: int, now: float) -> Self:
        if scene != self.scene or self.job:
            raise Refused(MOVED_ON)
        return self.changed(silent_rounds=0, anyone_played=True)._counted()._next_round(now)

    def _counted(self) -> Self:
        tally = self.tally
        winner = (self.candidates[tally.index(max(tally))],) if tally else ()
        return self.changed(lines=self.lines + winner, candidates=(), votes={})

    def _next_round(self, now: float) -> Self:
        if len(self.lines) >= self.size:
            return self._ended(Ending.FINISHED)
        steered = None if self.wildness == self.first_step else self.wildness
        return self._asking_model(
            now, size=self.size, given=texts_of(self.lines), offers=CANDIDATES, wildness=steered
        )

    def _answered(self, answer: ModelAnswer, now: float) -> Self:
        game = super()._answered(answer, now)
        return game if game.wildness else game.changed(wildness=answer.step, first_step=answer.step)

    def _on_lines(self, job: JobSpec, lines: tuple[str, ...], now: float) -> Self:
        return self.changed(candidates=tuple(Line(text=text) for text in lines[:CANDIDATES]))

    def _on_deadline(self, now: float) -> Self:
        silent = 0 if self._is_attended else self.silent_rounds + 1
        if silent >= SILENT_ROUNDS:
            return self._ended(Ending.IDLE)
        return self.changed(silent_rounds=silent)._counted()._next_round(now)

    def _on_finish(self, now: float) -> Self:
        return (self._counted() if self.votes else self)._ended(Ending.FINISHED)

    def _without(self, member: int) -> Self:
        game = super()._without(member)
        return game.changed(
            candidates=tuple(line.without(member) for line in self.candidates),
            votes={voter: index for voter, index in self.votes.items() if voter != member},
        )
