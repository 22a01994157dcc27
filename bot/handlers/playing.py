"""Members' moves in a game that is on."""

from contextlib import suppress
from dataclasses import dataclass

from telegram import Bot

from bot.delivery.orders import Orders
from bot.domain.authors import Author
from bot.domain.buttons import Action, StaleButton
from bot.domain.turn import Press, Turn
from bot.games import events, inputs
from bot.games.boards import BOARD_TAG
from bot.games.loop import GameLoop
from bot.games.manager import GameManager
from bot.games.rules import BY_REPLY, OVER, Refused
from bot.handlers.members import as_shown, is_admin
from bot.i18n import N_
from bot.outbox.outbox import Outbox
from bot.runtime.outages import OUTAGES
from bot.storage.store import Store
from bot.views.view import View


async def signer(bot: Bot, turn: Turn) -> Author:
    return inputs.author_of(await as_shown(bot, turn))


@dataclass(frozen=True)
class Playing:
    bot: Bot
    store: Store
    outbox: Outbox
    orders: Orders
    games: GameManager

    async def play(self, turn: Turn, loop: GameLoop, move: events.Move) -> str | None:
        """Every move of every member passes here. Returns what a press is answered with."""
        if isinstance(move, loop.type.charged):
            await self.orders.charge(turn, loop.session.request)
        await loop.state.play(move, turn.update)
        # The move has been made by now, so nobody may be told to try again.
        with suppress(*OUTAGES):
            await self.store.chat(loop.session.place.chat).note_activity()
        return loop.type.toast(turn.texts, loop.game, move)

    async def lead(
        self, turn: Turn, loop: GameLoop, order: type[events.HostMove], *args: int
    ) -> str | None:
        by = inputs.author_of(turn.person)
        admin = by.id != loop.game.host.id and await is_admin(self.bot, turn)
        if by.id != loop.game.host.id and not admin:
            by = await signer(self.bot, turn)
        return await self.play(turn, loop, order(by, admin, *args))

    async def write(self, turn: Turn, text: str, session: int | None = None) -> None:
        """In the session with this id, or else in the one that is on here."""
        loop = self._here(turn) if session is None else self._named(turn, session)
        line = inputs.read_line(text)
        await self.play(turn, loop, events.Write(inputs.author_of(turn.person), line))

    async def line_command(self, turn: Turn, text: str) -> None:
        _ = turn.texts
        if self._here(turn) and text:
            await self.write(turn, text)
        else:
            question = _("Reply with your line, or write it after the command: /line 船还没有来")
            self.outbox.reply(turn, View(question, asks="船还没有来", tag=(BOARD_TAG,)))

    async def done_command(self, turn: Turn, _text: str) -> None:
        await self.lead(turn, self.meant(turn) or self._here(turn), events.Finish)

    async def press(self, press: Press) -> str | None:
        """Any button of any board."""
        number, by = press.button.number, inputs.author_of(press.person)
        loop = self._named(press, number(0))
        match press.button.action:
            case Action.HINTS:
                return await self.play(press, loop, events.AskHints(by))
            case Action.PICK:
                by = await signer(self.bot, press) if loop.type.signs_picks else by
                return await self.play(press, loop, events.Pick(by, number(1), number(2)))
            case Action.STEER:
                return await self.play(press, loop, events.Steer(by, number(1)))
            case Action.TAKE_BACK:
                return await self.lead(press, loop, events.TakeBack, number(1))
            case Action.ADVANCE:
                return await self.lead(press, loop, events.Advance, number(1))
            case Action.FINISH:
                return await self.lead(press, loop, events.Finish)
        raise StaleButton

    def meant(self, turn: Turn) -> GameLoop | None:
        """The game whose board a command replies to, or else the brief one that is on here."""
        here, replied = self.games.all_at(turn.place), turn.replied and turn.replied.id
        named = (loop for loop in here if replied and loop.session.board == replied)
        return next(named, None) or self.games.at(turn.place)

    def _here(self, turn: Turn) -> GameLoop:
        if loop := self.games.at(turn.place):
            return loop
        if self.games.all_at(turn.place):
            raise Refused(BY_REPLY)
        raise Refused(N_("No game is on here. /session starts one."))

    def _named(self, turn: Turn, id: int) -> GameLoop:
        loop = self.games.get(id)
        if loop and loop.session.place.chat == turn.place.chat:
            return loop
        raise Refused(OVER)
