"""Relay (联句): a member writes a line, and the model answers with the next."""

from typing import Self

from bot.domain.authors import Author
from bot.games.events import AskHints, Event, Pick, TakeBack, Write
from bot.games.rules import MOVED_ON, JobSpec, Line, LineGame, Refused, texts_of
from bot.i18n import N_

HINTS = 3


class Relay(LineGame):
    kind: str = "relay"
    hints: tuple[str, ...] = ()
    # Counts every line added or taken back, so that no two lines share a serial.
    serial: int = 0

    def begun(self, now: float) -> Self:
        game = self.changed(serial=len(self.lines), deadline=now + self.seconds)
        return game._answering(now) if self.lines else game

    @property
    def scene(self) -> int:
        return self.serial + self.job_count

    @property
    def is_answering(self) -> bool:
        return bool(self.job and self.job.offers == 1)

    @property
    def latest(self) -> Line | None:
        """The last line that a member wrote: the one that can be taken back."""
        return next((line for line in reversed(self.lines) if line.author), None)

    def _on(self, event: Event, now: float) -> Self:
        match event:
            case Write():
                return self._write(event.text, event.by, now)
            case Pick():
                return self._pick(event, now)
            case AskHints():
                return self._ask_hints(now)
            case TakeBack():
                return self._take_back(event, now)
        return self._unexpected(event)

    def _write(self, text: str, author: Author, now: float) -> Self:
        """A line that comes before the model has answered lands too, and both get one answer."""
        if self.is_answering and (self.lines[-1].text, self.lines[-1].author) == (text, author):
            raise Refused(N_("That line is already there."))
        game = self._add(text, author, now)
        return game if game.ending else game._answering(now)

    def _add(self, text: str, author: Author | None, now: float) -> Self:
        line = Line(text=text, author=author, serial=self.serial + 1)
        return self.changed(serial=line.serial, hints=())._with_line(line, now)

    def _answering(self, now: float) -> Self:
        return self._asking(1, now)

    def _asking(self, offers: int, now: float) -> Self:
        """The first line sets the rhyme, and the model's lines keep it wherever they fall."""
        by_model = [*(not line.author for line in self.lines), offers == 1]
        scheme = "A" + "".join("A" if rhymes else "x" for rhymes in by_model[1:])
        given = texts_of(self.lines)
        return self._asking_model(now, size=self.size, given=given, offers=offers, scheme=scheme)

    def _ask_hints(self, now: float) -> Self:
        if self.job:
            raise Refused(N_("One moment, I am still thinking."))
        return self.changed(hints=())._asking(HINTS, now)

    def _pick(self, pick: Pick, now: float) -> Self:
        if pick.offer != self.job_count or not 0 <= pick.index < len(self.hints):
            raise Refused(MOVED_ON)
        return self._write(self.hints[pick.index], pick.by.model_copy(update={"hinted": True}), now)

    def _take_back(self, order: TakeBack, now: float) -> Self:
        line = self.latest
        if not (line and line.author and line.serial == order.serial):
            raise Refused(MOVED_ON)
        if not (order.admin or order.by.id in (line.author.id, self.host.id)):
            raise Refused(N_("Only its author, the host or an admin can take that line back."))
        kept = self.lines[: self.lines.index(line)]
        game = self.changed(lines=kept, serial=self.serial + 1, hints=(), job=None, trouble="")
        unanswered = kept and kept[-1].author
        return game._answering(now) if unanswered else game.changed(deadline=now + self.seconds)

    def _on_lines(self, job: JobSpec, lines: tuple[str, ...], now: float) -> Self:
        if job.offers == HINTS:
            return self.changed(hints=lines[:HINTS])
        return self._add(lines[0], None, now) if lines else self
