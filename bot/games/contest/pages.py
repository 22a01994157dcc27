"""A contest in the private chat: handing in, reading and voting, and the host's page."""

from collections.abc import Sequence

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.domain.buttons import Action, button
from bot.games.contest import shown
from bot.games.contest.board import NEXT_STEPS
from bot.games.contest.rules import ENTRANTS, HOLD_SECONDS, Contest, Entry
from bot.games.session import Session
from bot.i18n import Texts
from bot.views import credits
from bot.views.view import View, bold, italic, lines, packed, page_turns, paragraphs, rows, units

ON_A_PAGE = 5


def question(_: Texts, session: Session[Contest], now: float) -> View:
    game = session.game
    asked = _(
        "Send me your poem on “{title}” in one message, with a line break after each line. "
        "Your name is shown only after the vote.",
        title=session.request.title,
    )
    may_fill = game.deadline > now + HOLD_SECONDS and 2 * len(game.places_taken(now)) > ENTRANTS
    notes = (
        _("To give it a title of its own, put that in 《》 on the first line.") * game.as_typed,
        shown.terms(_, session),
        _("Places are filling up. Yours is kept for 24 hours.") * may_fill,
    )
    return View(paragraphs(asked, lines(filter(None, notes))), asks="")


def receipt(_: Texts, session: Session[Contest], entry: Entry) -> View:
    text = paragraphs(
        _("Got it, for “{title}”. The group will see it like this:", title=session.request.title),
        shown.block(session, entry, ""),
        _("To change it, press the group's button again before entries close."),
    )
    return View(text, [[button(_("Withdraw it"), Action.RETRACT, session.id)]])


def ballot_page(_: Texts, session: Session[Contest], voter: int, page: int, now: float) -> View:
    game, cast = session.game, session.game.votes_of(voter)
    page, pages, blocks = _page(_, session, game.order_for(voter), page)
    votes = [
        button(
            f"{'♥' if at in cast else '♡'} {at + 1}",
            Action.BALLOT,
            session.id,
            page,
            at,
            int(at not in cast),
        )
        for at in blocks
        if not game.entries[at].is_by(voter)
    ]
    chosen = _(", ").join(shown.number(_, at) for at in cast)
    status = [
        _("Press ♡ for up to {most} poems.", most=game.picks)
        if game.picks > 1
        else _("Press ♡ for the one you like best."),
        chosen and _("Your votes: {numbers}", numbers=chosen),
        _("The vote closes {when}.", when=shown.deadline(_, session, now)),
    ]
    text = paragraphs(
        _heading(_, session, page, pages), *blocks.values(), lines(filter(None, status))
    )
    turns = page_turns(page, pages, lambda label, to: button(label, Action.READ, session.id, to))
    return View(text, [*rows(votes, ON_A_PAGE), *turns])


def host_page(_: Texts, session: Session[Contest], page: int) -> View:
    """With no names, since the host has a vote too."""
    game = session.game
    page, pages, blocks = _page(
        _, session, [at for at, e in enumerate(game.entries) if e.lines], page
    )
    note = _("Only the host and admins see this. ✕ removes an entry, and its author is told.")
    text = paragraphs(
        _heading(_, session, page, pages),
        *blocks.values(),
        italic(note) if blocks else _("No poem has come in yet."),
    )
    steps = [button("↻ " + _("Refresh"), Action.REVIEW, session.id, page)]
    if game.stage in NEXT_STEPS:
        steps.append(button(_(NEXT_STEPS[game.stage]), Action.MOVE_ON, session.id, game.scene))
    turns = page_turns(page, pages, lambda label, to: button(label, Action.REVIEW, session.id, to))
    return View(
        text, [*rows([_strike(session, page, at) for at in blocks], ON_A_PAGE), *turns, steps]
    )


def removal_notice(session: Session[Contest], is_removed: bool) -> View:
    _, title = session.texts, session.request.title
    if is_removed:
        return View(_("The host has removed your poem from the contest on “{title}”.", title=title))
    return View(_("Your poem is back in the contest on “{title}”.", title=title))


def _strike(session: Session[Contest], page: int, index: int) -> InlineKeyboardButton:
    entry = session.game.entries[index]
    label, key = f"{'↩' if entry.is_removed else '✕'} {index + 1}", session.game.key_of(entry)
    return button(label, Action.STRIKE, session.id, page, key, int(not entry.is_removed))


def _heading(_: Texts, session: Session[Contest], page: int, pages: int) -> Markup:
    title = f"{credits.game_name(_, session.game.kind)} · {session.request.title}"
    return bold(f"{title} ({page + 1}/{pages})" if pages > 1 else title)


def _page(
    _: Texts, session: Session[Contest], order: Sequence[int], page: int
) -> tuple[int, int, dict[int, Markup]]:
    """The nearest page that there is, how many there are, and its entries by their places."""
    entries = session.game.entries
    labels = {at: shown.number(_, at) + _(" (removed)") * entries[at].is_removed for at in order}
    blocks = {at: shown.block(session, entries[at], labels[at]) for at in order}
    pages = packed(order, lambda at: units(blocks[at]), ON_A_PAGE) or [[]]
    page = min(max(page, 0), len(pages) - 1)
    return page, len(pages), {at: blocks[at] for at in pages[page]}
