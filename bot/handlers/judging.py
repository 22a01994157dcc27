"""A contest's private pages: members read and vote there, and its host looks over the entries."""

from dataclasses import dataclass

from telegram import Bot

from bot.domain.place import Place
from bot.domain.turn import Declined, Press, Turn
from bot.games import events
from bot.games.contest import pages
from bot.games.contest.rules import Contest, Stage
from bot.games.inputs import author_of
from bot.games.loop import GameLoop
from bot.games.manager import GameManager
from bot.games.rules import MOVED_ON, OVER, Refused
from bot.handlers.members import is_admin
from bot.handlers.playing import Playing
from bot.outbox.outbox import Outbox


def contest_named(games: GameManager, press: Press) -> GameLoop:
    loop = games.get(press.button.number(0))
    if loop and isinstance(loop.game, Contest) and not loop.game.ending:
        return loop
    raise Refused(OVER)


@dataclass(frozen=True)
class Judging:
    bot: Bot
    outbox: Outbox
    games: GameManager
    playing: Playing

    def show_page(self, turn: Turn, loop: GameLoop, page: int = 0) -> None:
        if loop.session.game.stage is not Stage.VOTING:
            raise Refused(MOVED_ON)
        now = self.games.clock.now()
        view = pages.ballot_page(turn.texts, loop.session, turn.person.id, page, now)
        self.outbox.reply(turn, view, turn.panel_slot())

    async def turn_page(self, press: Press) -> None:
        self.show_page(press, contest_named(self.games, press), press.button.number(1))

    async def vote(self, press: Press) -> str | None:
        loop, number = contest_named(self.games, press), press.button.number
        by, index = author_of(press.person), number(2)
        move = events.Pick(by, 0, index) if number(3) else events.Unpick(by, index)
        said = await self.playing.play(press, loop, move)
        self.show_page(press, loop, number(1))
        return said

    async def show_hosts_page(self, turn: Turn, loop: GameLoop) -> None:
        await self._require_host(turn, loop)
        self._show_hosts_page(turn, loop, 0)

    async def turn_hosts_page(self, press: Press) -> None:
        self._show_hosts_page(press, await self._hosted(press), press.button.number(1))

    async def strike(self, press: Press) -> None:
        loop, key = await self._hosted(press), press.button.text(2)
        before, is_removed = loop.session.game, bool(press.button.number(3))
        await self.playing.play(
            press, loop, events.Strike(author_of(press.person), True, key, is_removed)
        )
        self._show_hosts_page(press, loop, press.button.number(1))
        for entry in before.entries:
            if entry.author and before.key_of(entry) == key and entry.is_removed != is_removed:
                self.outbox.send(
                    Place(chat=entry.author.id), pages.removal_notice(loop.session, is_removed)
                )

    async def move_on(self, press: Press) -> None:
        loop = await self._hosted(press)
        await self.playing.play(
            press, loop, events.Advance(author_of(press.person), True, press.button.number(1))
        )
        if loop.session.game.stage is Stage.REVIEWING and not loop.game.ending:
            self._show_hosts_page(press, loop, 0)
        else:
            self.outbox.reply(
                press, press.texts("Done. The rest happens in the group."), press.panel_slot()
            )

    async def _hosted(self, press: Press) -> GameLoop:
        await self._require_host(press, loop := contest_named(self.games, press))
        return loop

    async def _require_host(self, turn: Turn, loop: GameLoop) -> None:
        is_host = turn.person.id == loop.game.host.id
        if not (is_host or await is_admin(self.bot, turn, loop.session.place.chat)):
            raise Declined(turn.texts("Only the host or an admin can do that."))

    def _show_hosts_page(self, turn: Turn, loop: GameLoop, page: int) -> None:
        self.outbox.reply(turn, pages.host_page(turn.texts, loop.session, page), turn.panel_slot())
