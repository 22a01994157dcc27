"""A group's table of contests."""

from bot.domain.scores import Scores
from bot.i18n import Texts
from bot.views import credits
from bot.views.view import View, bold, lines, paragraphs, spaced

SCORES_SHOWN = 20


def scores_view(_: Texts, scores: Scores) -> View:
    if not scores.rows:
        return View(_("No contest has been held here yet. /contest starts one."))
    table = [
        spaced(
            f"{rank}.",
            bold(credits.name_of(_, row.author) + ("" if row.author else " 🤖")),
            _("won {wins} of {entered}", wins=row.wins, entered=row.entered),
            "·",
            credits.votes_label(_, row.votes),
        )
        for rank, row in enumerate(scores.rows[:SCORES_SHOWN], 1)
    ]
    more = len(scores.rows) - SCORES_SHOWN
    rest = _("and {count} more", count=more) if more > 0 else None
    return View(paragraphs(bold(_("Contest scores")), lines(table), rest))
