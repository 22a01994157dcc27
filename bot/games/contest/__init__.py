"""Contest, as a chat sees it."""

from typing import Any

from bot.games.contest import board, old_poll, results, shown
from bot.games.contest.form import Form
from bot.games.contest.rules import Contest, Stage
from bot.games.events import Event, Move, Pick
from bot.games.interface import GameType
from bot.games.rules import Ending
from bot.games.session import Session
from bot.i18n import N_, Texts
from bot.outbox.outbox import Outbox
from bot.parsing.options import Options
from bot.parsing.times import DAY, HOUR
from bot.views.view import View
from lingxi_core.readers import key, read_switch

_LONGEST_USUAL_VOTE = 2 * DAY
_REVIEW_WORDS = {"on": HOUR, "开": HOUR, "off": 0, "关": 0, "0": 0}


class ContestType(GameType[Contest]):
    rules = Contest
    summary = N_("Hold a contest")
    about = N_("Everyone hands in a poem. Can you tell which one is mine?")
    usual_seconds = 10 * 60
    most_seconds = 14 * DAY
    lane = "contest"
    signs_picks = False
    own_options = (
        "time 时限 限时 时间 征稿",
        "vote 投票",
        "review 审稿",
        "lingxi 灵犀 bot",
        "original 原样 保留",
    )

    def terms(self, own: Options, options: Options, usual: float) -> dict[str, Any]:
        seconds = super().terms(own, options, usual)["seconds"]
        with_model = read_switch(own.get("lingxi", "on"), "lingxi")
        return {
            "seconds": seconds,
            "vote_seconds": self._time(own, "vote", min(seconds, _LONGEST_USUAL_VOTE)),
            "review_seconds": self._review(own, HOUR if seconds > DAY else 0),
            "with_model": with_model,
            # Entries are set alike only so that the model's does not stand out.
            "as_typed": read_switch(own.get("original", not with_model), "original"),
            "form": Form.of(options).model_dump(),
        }

    def _review(self, own: Options, usual: float) -> float:
        word = key(own.get("review", ""))
        return _REVIEW_WORDS[word] if word in _REVIEW_WORDS else self._time(own, "review", usual)

    def edition(self, game: Contest, now: float) -> int:
        """After days, the board is far up the chat. It comes back for its last day and the vote."""
        is_last_day = game.seconds >= 3 * DAY and game.takes_entries and game.deadline - now <= DAY
        return 2 if game.stage is Stage.VOTING else int(is_last_day)

    def board(self, session: Session[Contest], username: str, now: float) -> View:
        return board.board_view(session, username, now)

    def toast(self, _: Texts, game: Contest, move: Move) -> str | None:
        if not isinstance(move, Pick):
            return None
        number = shown.number(_, move.index)
        return _("You voted for {entry}. You can still change your mind.", entry=number)

    def result(self, session: Session[Contest]) -> View:
        return results.result_view(session)

    def publication(self, session: Session[Contest]) -> list[View]:
        return results.publication(session)

    async def perform(self, outbox: Outbox, session: Session[Contest]) -> Event | None:
        game = session.game
        if game.poll_message and game.ending in (None, Ending.CANCELLED):
            return await old_poll.close_poll(outbox, session.place, game.poll_message)
        return None
