"""The pieces that boards are made of."""

import math
from typing import Any

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.domain.buttons import Action, button
from bot.games.session import Session
from bot.views import credits
from bot.views.view import Row, View, bold, lines, rows, spaced

# A board without buttons is known by this tag, and its session's id.
BOARD_TAG = "board"


def heading(session: Session[Any]) -> Markup:
    return bold(f"{credits.game_name(session.texts, session.game.kind)} · {session.request.title}")


def progress(session: Session[Any]) -> Markup:
    """The heading of a LineGame."""
    return spaced(heading(session), f"({len(session.game.lines)}/{session.game.size})")


def written(session: Session[Any]) -> Markup:
    """The lines of a LineGame, signed."""
    _, poem = session.texts, session.game.lines
    return credits.signed((line.text, credits.signature(_, line.author)) for line in poem)


def picks(session: Session[Any], count: int) -> list[Row]:
    """Numbered buttons. Each makes a Pick from the latest job's offer."""
    offer = session.game.job_count
    buttons = [button(str(n + 1), Action.PICK, session.id, offer, n) for n in range(count)]
    return rows(buttons, 5 if count <= 5 else math.ceil(count / 2))


def finish_button(session: Session[Any]) -> InlineKeyboardButton:
    _ = session.texts
    return button(_("Finish"), Action.FINISH, session.id)


def time_left(session: Session[Any], now: float, step: int) -> float:
    """Rounded up to a step, so that a board that shows it is edited once a step at most."""
    left = max(math.ceil((session.game.deadline - now) / step), 1) * step
    return float(min(left, session.game.stage_seconds))


def stub_view(session: Session[Any]) -> View:
    """Holds the place of a board or a result, and is what a phone's notice shows."""
    return View(lines([heading(session), "…"]))


def moved_view(session: Session[Any]) -> View:
    _ = session.texts
    return closed_view(session, lines([heading(session), _("The board has moved down ↓")]))


def closed_view(session: Session[Any], text: str) -> View:
    return View(text, tag=(BOARD_TAG, str(session.id)))
