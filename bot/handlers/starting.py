"""Starting a game, by its command or from the menu."""

from dataclasses import dataclass

from telegram import Bot

from bot import limits
from bot.delivery.orders import Orders
from bot.domain.buttons import StaleButton
from bot.domain.place import Slot
from bot.domain.turn import Declined, Press, Turn
from bot.games import menu
from bot.games.interface import Setup
from bot.games.manager import GameManager
from bot.games.registry import GAMES
from bot.handlers.members import is_admin
from bot.handlers.playing import signer
from bot.handlers.prompts import Prompts
from bot.handlers.writing import ASK_TITLE
from bot.i18n import N_
from bot.outbox.outbox import Outbox
from bot.views.view import View

_NOT_IN_A_CHANNEL = N_("Games need a group. /link publishes a group's winners here.")


@dataclass(frozen=True)
class Starting:
    bot: Bot
    outbox: Outbox
    orders: Orders
    prompts: Prompts
    games: GameManager

    async def session_command(self, turn: Turn, _text: str) -> None:
        """Brings down every board, and offers the games unless a brief one is on."""
        for loop in self.games.all_at(turn.place):
            loop.board.bring_down(turn.thread)
        if self.games.at(turn.place):
            return
        if turn.place.has_members:
            self.outbox.reply(turn, menu.games_view(turn.texts))
        else:
            await self.start(turn, "", next(kind for kind in GAMES if not GAMES[kind].needs_group))

    async def pick_game(self, press: Press) -> None:
        await self.start(press, "", press.button.text(0))

    async def pick_title(self, press: Press) -> None:
        await self.start(press, press.button.text(1), press.button.text(0))

    async def start(self, turn: Turn, text: str, kind: str) -> None:
        """With no title, it offers some. A menu whose button was pressed becomes the next step."""
        self._check_room(turn, kind)
        _, message = turn.texts, turn.message if isinstance(turn, Press) else None
        setup = GAMES[kind].read_setup(text)
        if setup.options["title"]:
            await self._open(turn, kind, setup, message)
        elif turn.place.is_group:
            self.outbox.reply(
                turn, menu.titles_view(_, kind), Slot(turn.place, message, turn.thread)
            )
        else:
            await self.prompts.ask(turn, View(_(ASK_TITLE), asks="渡口"), kind)

    async def _open(self, turn: Turn, kind: str, setup: Setup, board: int | None) -> None:
        session = await self.games.prepare(
            kind,
            setup,
            self.orders.request(turn, setup.options | {"given": setup.opening}),
            await signer(self.bot, turn),
            turn.place,
            language=turn.texts.language,
            traditional=turn.traditional,
            board=board,
            thread=turn.thread,
        )
        # Or any member could put words of their own before the channel's readers.
        is_anonymous = session.game.host.id == turn.place.chat
        if session.channel and not (is_anonymous or await is_admin(self.bot, turn)):
            session = session.changed(channel="")
        await self.orders.charge(turn, session.request.changed(given=setup.opening))
        await self.games.open(session, turn.update)

    def _check_room(self, turn: Turn, kind: str) -> None:
        _, most = turn.texts, limits.SESSIONS_PER_CHAT
        if kind not in GAMES:
            raise StaleButton
        if turn.place.is_channel:
            raise Declined(_(_NOT_IN_A_CHANNEL))
        if GAMES[kind].needs_group and not turn.place.is_group:
            raise Declined(_("That game needs a group. Here, the two of us can play /relay."))
        started = (loop for loop in self.games.all_at(turn.place) if not loop.session.is_scheduled)
        if any(loop.type.lane == GAMES[kind].lane for loop in started):
            raise Declined(
                _("A game is already on here. /session shows it, and /done finishes it.")
            )
        if len(self.games.in_play(turn.place.chat)) >= most:
            raise Declined(_("A group can have {most} games at once. Finish one first.", most=most))
