"""What a contest's board, its private pages and its result all show."""

from markupsafe import Markup

from bot.games import boards
from bot.games.contest.entries import set_alike
from bot.games.contest.rules import Contest, Entry
from bot.games.session import Session
from bot.i18n import Texts
from bot.parsing.times import HOUR
from bot.views import times
from bot.views.view import bold, lines, spaced


def number(_: Texts, index: int) -> str:
    return _("No. {number}", number=index + 1)


def verses(session: Session[Contest], entry: Entry) -> tuple[str, ...]:
    return entry.lines if session.game.as_typed else set_alike(entry.lines, session.traditional)


def block(session: Session[Contest], entry: Entry, label: str) -> Markup:
    """Where entries keep their titles, one with none has the contest's, as the model's has."""
    title = f"《{entry.title or session.request.title}》" if session.game.as_typed else ""
    return lines(
        filter(None, [spaced(label and bold(label), title), lines(verses(session, entry))])
    )


def deadline(_: Texts, session: Session[Contest], now: float) -> str:
    if session.game.stage_seconds > 2 * HOUR:
        return _("at {time}", time=times.moment_label(_, session.game.deadline, session.zone))
    return _("within {time}", time=times.duration(_, boards.time_left(session, now, 60)))


def terms(_: Texts, session: Session[Contest]) -> Markup:
    """What an entrant should know before writing."""
    form = session.game.form
    asked = (
        form.keywords and _("It must hold: {words}", words=_(", ").join(form.keywords)),
        form.acrostic and _("Its lines must begin with: {word}", word=form.acrostic),
        form.lines and _("It must have {count} lines.", count=form.lines),
        form.length and _("Each line must have {count} characters.", count=form.length),
        session.channel and _("The winner is published in {channel}.", channel=session.channel),
    )
    return lines(text for text in asked if isinstance(text, str) and text)
