"""A contest's result, for its group and for its channel."""

from markupsafe import Markup

from bot.games.boards import heading
from bot.games.contest import shown
from bot.games.contest.rules import Contest
from bot.games.session import Session
from bot.i18n import Texts
from bot.views import credits
from bot.views.poems import keeping_row
from bot.views.view import View, bold, italic, lines, packed, paragraphs, shorten, spaced, units

# Each takes two of a message's 100 entities.
STANDINGS = 20
# In a tie.
WINNERS_SHOWN = 12
_TIED_POEMS, _TIED_UNITS = 3, 1500
_OPENING_CHARS = 12


def result_view(session: Session[Contest]) -> View:
    _, game = session.texts, session.game
    lead = game.winners or game.standing
    only = session.poems[lead[0]] if len(lead) == 1 else None
    text = paragraphs(
        lines([heading(session), _verdict(_, game)]),
        *([_poem(session, lead[0], signed=not game.winners)] if only else _tied(session)),
        _standings(session) if game.is_drawn else None,
        lines(
            filter(
                None, [_machine(_, game), _("/scores has the table, and /anthology every poem.")]
            )
        ),
    )
    return View(text, [keeping_row(_, only)] if only else [])


def publication(session: Session[Contest]) -> list[View]:
    """The winning poems, in as few messages as hold them."""
    _, game = session.texts, session.game
    poems = [_poem(session, index, signed=True) for index in game.winners[:WINNERS_SHOWN]]
    head = lines([heading(session), _verdict(_, game)])
    note = italic(_("Chosen by vote from {count} poems.", count=len(game.standing)))
    return [View(paragraphs(head, *page, note)) for page in packed(poems, units, WINNERS_SHOWN)]


def _tied(session: Session[Contest]) -> list[Markup]:
    """All the winning poems, or none if they would crowd out the table."""
    poems = [_poem(session, index, signed=True) for index in session.game.winners]
    return poems if len(poems) <= _TIED_POEMS and sum(map(units, poems)) <= _TIED_UNITS else []


def _poem(session: Session[Contest], index: int, signed: bool) -> Markup:
    """As its author typed it."""
    _, entry = session.texts, session.game.entries[index]
    signature = credits.signature(_, entry.author) + ("" if entry.author else " 🤖")
    return paragraphs(
        entry.title and bold(entry.title), lines(entry.lines), italic(signature) if signed else None
    )


def _verdict(_: Texts, game: Contest) -> str:
    if not game.is_drawn and len(game.standing) == 1:
        return _("Only one poem came in, so there is nothing to vote on.")
    if not game.winners:
        return _("No votes were cast, so nobody wins.")
    names = credits.names(_, (game.entries[at].author for at in game.winners[:WINNERS_SHOWN]))
    if len(game.winners) > 1:
        names += "…" * (len(game.winners) > WINNERS_SHOWN)
        return "🏆 " + _("A tie between {names}!", names=names)
    return "🏆 " + _("{name} wins!", name=names)


def _standings(session: Session[Contest]) -> Markup:
    _, tally = session.texts, session.game.tally
    ranked = sorted(session.game.standing, key=lambda index: -tally[index])
    # Where not all can be listed, nobody is singled out for having no vote.
    listed = ranked if len(ranked) <= STANDINGS else [at for at in ranked[:STANDINGS] if tally[at]]
    table = [_standing(session, index, tally[index]) for index in listed]
    more = len(ranked) - len(table)
    return lines([*table, _("and {count} more", count=more)] if more and table else table)


def _standing(session: Session[Contest], index: int, votes: int) -> Markup:
    _, entry = session.texts, session.game.entries[index]
    opening = next(filter(None, shown.verses(session, entry)), "").strip()
    return spaced(
        f"{shown.number(_, index)} · {shorten(opening, _OPENING_CHARS)}",
        italic(credits.signature(_, entry.author)),
        bold(credits.votes_label(_, votes)),
    )


def _machine(_: Texts, game: Contest) -> str:
    for index in game.standing:
        if game.entries[index].author is None:
            return _("🤖 No. {number} was mine. Did you guess?", number=index + 1)
    return _("None of them was mine this time.") if game.with_model else ""
