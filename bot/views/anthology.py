"""An anthology in a chat: its file, what its admins choose for it, and a member's own poems."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.domain.buttons import Action, button
from bot.domain.club import Club, Section
from bot.domain.records import StoredPoem
from bot.i18n import N_, Texts
from bot.parsing.times import Period
from bot.views import credits, times
from bot.views.book.contents import SECTION_NAMES, Book
from bot.views.book.html import book_html
from bot.views.book.text import book_text, piece_text
from bot.views.choices import OPENING_CHARS
from bot.views.poems import title_of
from bot.views.view import (
    PAGE_UNITS,
    View,
    bold,
    code,
    italic,
    lines,
    packed,
    page_turns,
    paragraphs,
    rows,
    shorten,
    spaced,
    ticked,
    units,
)

PAGE_SIZE = 8
# Starts the payload of the link to a group's poems, which its id follows.
BROWSE_LINK = "curate"
_PERIODS = {
    "month": N_("This month"),
    "last-month": N_("Last month"),
    "year": N_("This year"),
    "all": N_("All"),
}


def book_view(_: Texts, book: Book, period: Period, as_text: bool) -> View:
    count = _("Poems of this chat: {count}", count=len(book.pieces))
    caption = f"{count} ({times.period_label(_, period)})"
    note = italic(_("I may not send files in this group, so here are the latest poems alone."))
    in_words = View(paragraphs(*_latest(_, book), caption, note))
    if as_text:
        return View(
            caption, document=("lingxi-anthology.txt", book_text(_, book)), in_words=in_words
        )
    return View(
        lines(
            [caption, _("Open it in a browser to read or print it. Admins choose with /curate.")]
        ),
        [[button(_("As plain text"), Action.BOOK_TEXT, period.name)]],
        document=("lingxi-anthology.html", book_html(_, book)),
        in_words=in_words,
    )


def _latest(_: Texts, book: Book) -> list[str]:
    """As many as one message holds, oldest first."""
    texts = (shorten(piece_text(_, piece), PAGE_UNITS // 2) for piece in book.pieces[:-21:-1])
    return packed(texts, units, 20)[0][::-1]


def empty_view(_: Texts, has_others: bool) -> View:
    if has_others:
        return View(_("No poem is of that period and of the parts chosen. /curate shows both."))
    return View(
        _("No poem has been kept here yet. Reply /submit to one of yours, or try /session.")
    )


def curating_view(
    _: Texts,
    chat: int,
    chosen: Collection[Section],
    period: Period,
    counts: Counter[Section],
    username: str,
) -> View:
    text = paragraphs(
        lines([
            bold(_("What goes into the anthology")),
            _("Period: {period}", period=times.period_label(_, period)),
            _("Poems: {count}", count=sum(counts[section] for section in chosen)),
        ]),
        lines([spaced(_("For other dates:"), code("/curate 2026-10-01 2026-12-31")),
               _("/anthology makes the book.")]),
    )  # fmt: skip
    sections = [
        button(
            ticked(f"{_(name)} {counts[each]}", each in chosen),
            Action.CURATE,
            each,
            int(each not in chosen),
        )
        for each, name in SECTION_NAMES.items()
    ]
    periods = [
        button(ticked(_(label), name == period.name), Action.CURATE, name)
        for name, label in _PERIODS.items()
    ]
    link = f"https://t.me/{username}?start={BROWSE_LINK}{chat}"
    browse = InlineKeyboardButton(_("Choose poem by poem"), url=link)
    return View(text, [*rows(sections, 2), *rows(periods, 2), [browse]])


def browsing_view(
    _: Texts, chat: int, club: Club, poems: Sequence[StoredPoem], page: int, pages: int
) -> View:
    numbered = list(enumerate(poems, page * PAGE_SIZE + 1))
    marks = [f"{'✕' if stored.is_left_out else '✓'} {number}" for number, stored in numbered]
    text = paragraphs(
        _("Press a number to leave that poem out of the anthology, or to take it back in."),
        *(_entry(_, mark, p, club.day_of(p.created)) for mark, p in zip(marks, poems, strict=True)),
    )
    toggles = [
        button(mark, Action.BROWSE, chat, page, stored.id, int(not stored.is_left_out))
        for mark, stored in zip(marks, poems, strict=True)
    ]
    turns = page_turns(page, pages, lambda label, to: button(label, Action.BROWSE, chat, to))
    return View(text, [*rows(toggles, 4), *turns])


def own_poems_view(
    _: Texts, owner: int, club: Club, poems: Sequence[StoredPoem], page: int, pages: int
) -> View:
    if not poems:
        return View(_("This anthology has no poem that is yours alone."))
    numbered = list(enumerate(poems, page * PAGE_SIZE + 1))
    text = paragraphs(
        _("Press a number to take that poem of yours out of the anthology for good."),
        *(_entry(_, f"{n}.", stored, club.day_of(stored.created)) for n, stored in numbered),
    )
    picks = [button(f"✕ {n}", Action.WITHDRAW, page, p.id, owner=owner) for n, p in numbered]
    turns = page_turns(
        page, pages, lambda label, to: button(label, Action.WITHDRAW, to, owner=owner)
    )
    return View(text, [*rows(picks, 4), *turns])


def _entry(_: Texts, mark: str, stored: StoredPoem, day: date) -> Markup:
    draft = stored.draft
    authors = shorten(credits.names(_, draft.credit.authors if draft.credit else ()), OPENING_CHARS)
    title = bold(shorten(title_of(_, draft.poem), OPENING_CHARS))
    first = shorten(" / ".join(filter(None, draft.poem.lines)), 2 * OPENING_CHARS)
    return lines([spaced(mark, title, italic(f"{authors} · {day}")), first])


def erasing_question(_: Texts, period: Period, count: int) -> View:
    text = _(
        "Erase the {count} poems of {period} from the anthology? This cannot be undone.",
        count=count, period=times.period_label(_, period),
    )  # fmt: skip
    return View(text, [[button(_("Erase them"), Action.ERASE, period.first, period.last)]])
