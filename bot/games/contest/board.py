"""A contest's board, in each of its stages."""

from dataclasses import replace

from telegram import InlineKeyboardButton

from bot.domain.buttons import Action, button
from bot.games import boards, links
from bot.games.contest import shown
from bot.games.contest.rules import ENTRANTS, Contest, Stage
from bot.games.session import Session
from bot.i18n import N_
from bot.views.view import PAGE_UNITS, Row, View, lines, paragraphs, rows, units

# What the host presses to end each stage.
NEXT_STEPS = {
    Stage.COLLECTING: N_("Close entries"),
    Stage.REVIEWING: N_("Open the vote"),
    Stage.VOTING: N_("Reveal"),
    Stage.POLLING: N_("Reveal"),
}


def board_view(session: Session[Contest], username: str, now: float) -> View:
    _, when = session.texts, shown.deadline(session.texts, session, now)
    match session.game.stage:
        case Stage.COLLECTING:
            view = _call_for_poems(session, username, now)
        case Stage.REVIEWING:
            view = View(
                _("Entries are closed, and with the host. The vote opens {when}.", when=when)
            )
        case Stage.VOTING:
            view = _ballot(session, username, when)
        case Stage.POLLING:
            view = View(_("The poems and the poll are below ↓ It closes {when}.", when=when))
        case _:
            view = View(_("One moment…"))
    closed = boards.closed_view(session, paragraphs(boards.heading(session), view.text))
    return replace(closed, keyboard=[*view.keyboard, *_hosts_row(session, username)])


def _hosts_row(session: Session[Contest], username: str) -> list[Row]:
    """A long contest is moved on from the host's page, where no slip of a finger ends it."""
    _, game = session.texts, session.game
    if game.stage not in NEXT_STEPS:
        return []
    review = InlineKeyboardButton(_("For the host"), url=links.link(session, username, links.HOST))
    step = button(_(NEXT_STEPS[game.stage]), Action.ADVANCE, session.id, game.scene)
    return [[review] if session.is_long else [review, step]]


def _call_for_poems(session: Session[Contest], username: str, now: float) -> View:
    _, game = session.texts, session.game
    how = [
        _("Hand in a poem on this theme in private. All are then shown unsigned, and you vote."),
        _("I will slip in one of mine.") if game.with_model else "",
        shown.terms(_, session),
    ]
    status = [
        _("Handed in: {count} of {most}.", count=len(game.standing), most=ENTRANTS),
        _("Entries close {when}.", when=shown.deadline(_, session, now)),
    ]
    if len(game.places_taken(now)) >= ENTRANTS:
        status.append(_("All {most} places are taken. Come and vote!", most=ENTRANTS))
    hand_in = InlineKeyboardButton(_("Hand in a poem"), url=links.link(session, username))
    return View(paragraphs(lines(filter(None, how)), lines(status)), [[hand_in]])


def _ballot(session: Session[Contest], username: str, when: str) -> View:
    """A few entries stand on the board itself. More are read in private, a page at a time."""
    _, game = session.texts, session.game
    status = _("Voted so far: {count}. The vote closes {when}.", count=len(game.ballots), when=when)
    here = game.standing if game.picks == 1 else []
    blocks = [shown.block(session, game.entries[at], shown.number(_, at)) for at in here]
    if blocks and sum(map(units, blocks)) <= PAGE_UNITS:
        how = _("Press the number of the one you like best. It cannot be your own.")
        picks = [button(str(at + 1), Action.PICK, session.id, 0, at) for at in here]
        return View(paragraphs(*blocks, lines([how, status])), rows(picks, 6))
    how = _(
        "{count} poems are in. Read them and vote in our private chat.", count=len(game.standing)
    )
    read = InlineKeyboardButton(_("Read and vote"), url=links.link(session, username))
    return View(lines([how, status]), [[read]])
