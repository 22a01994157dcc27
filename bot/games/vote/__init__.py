"""Vote, as a chat sees it."""

from markupsafe import Markup

from bot.domain.buttons import Action, button
from bot.games import boards
from bot.games.events import Move, Pick, Steer
from bot.games.interface import LineGameType
from bot.games.session import Session
from bot.games.vote.rules import Vote
from bot.i18n import N_, Texts
from bot.views import credits
from bot.views.labels import ladder_marks
from bot.views.times import duration
from bot.views.view import View, bold, italic, lines, paragraphs, spaced


class VoteType(LineGameType[Vote]):
    rules = Vote
    summary = N_("Vote on each line")
    about = N_("I offer a few candidates for each line, and you all vote.")
    usual_seconds = 60
    time_unit = 1
    usual_lines = 6
    signs_picks = False
    refresh_seconds = 1

    def board(self, session: Session[Vote], username: str, now: float) -> View:
        _, game = session.texts, session.game
        steering = [
            button("‹ " + _("Calmer"), Action.STEER, session.id, -1),
            button(_("Wilder") + " ›", Action.STEER, session.id, 1),
        ]
        leading = [button(_("Count now"), Action.ADVANCE, session.id, game.scene)]
        text = paragraphs(
            boards.progress(session),
            boards.written(session),
            _("Lingxi is thinking…") if game.job else _ballot(_, game, _left(session, now)),
            _next_round(_, game),
        )
        picks = boards.picks(session, len(game.candidates))
        return View(text, [*picks, steering, [*leading, boards.finish_button(session)]])

    def toast(self, _: Texts, game: Vote, move: Move) -> str | None:
        match move:
            case Pick(index=index):
                return _(
                    "You voted for {number}. You can still change your mind.", number=index + 1
                )
            case Steer():
                return _next_round(_, game)
        return None


def _next_round(_: Texts, game: Vote) -> str | None:
    return (
        _("Next round: {marks}", marks=ladder_marks(game.wildness - 1)) if game.wildness else None
    )


def _left(session: Session[Vote], now: float) -> float:
    """By the minute, and towards the end by ten seconds."""
    step = 60 if session.game.deadline - now > 60 else 10
    return boards.time_left(session, now, step)


def _ballot(_: Texts, game: Vote, seconds: float) -> Markup:
    question = _(
        "Which shall be line {number}? You have {time}.",
        number=len(game.lines) + 1,
        time=duration(_, seconds),
    )
    candidates = [
        spaced(
            f"{number}. {line.text}",
            italic(credits.signature(_, line.author)) if line.author else "",
            bold(credits.votes_label(_, votes)) if votes else "",
        )
        for number, (line, votes) in enumerate(zip(game.candidates, game.tally, strict=True), 1)
    ]
    return paragraphs(
        lines([bold(question), *candidates]),
        game.trouble,
        _("Press a number to vote, or reply with a line of your own."),
    )
