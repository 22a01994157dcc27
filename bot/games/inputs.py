"""Members' words, checked: their names and their lines."""

from bot.domain.authors import Author
from bot.domain.turn import Person
from bot.games.rules import Refused
from bot.i18n import N_
from bot.views.view import shorten, units
from lingxi_core import InputError, limits
from lingxi_core.readers import read_given
from lingxi_core.text.normalise import printable

NAME_CHARS = 12


def author_of(person: Person) -> Author:
    return Author(id=person.id, name=shorten(printable(person.name).strip(), NAME_CHARS))


def read_line(text: str) -> str:
    lines = read_lines(text)
    if not lines:
        raise Refused(N_("Write your line after it, like this: /line 船还没有来"))
    if len(lines) > 1:
        raise Refused(N_("Just one line, please."))
    return lines[0]


def read_lines(text: str) -> tuple[str, ...]:
    try:
        lines = tuple(line.strip() for line in read_given(text))
    except InputError as error:
        raise Refused(error.template, **error.values) from None
    # Counted as Telegram counts, so that the longest poem still fits on its board.
    if any(units(line) > limits.GIVEN_LINE_CHARS for line in lines):
        raise Refused(N_("A line can have up to {most} characters."), most=limits.GIVEN_LINE_CHARS)
    return lines
