"""A person's own data: saved poems, their export, and erasing it all."""

from collections.abc import Mapping, Sequence
from datetime import datetime, tzinfo

from bot.domain.buttons import Action, button
from bot.domain.records import Draft, StoredPoem
from bot.i18n import Texts
from bot.views import credits
from bot.views.choices import OPENING_CHARS, opening
from bot.views.poems import draft_text, footer, title_of
from bot.views.view import View, bold, lines, paragraphs, rows, shorten, spaced

PAGE_SIZE = 8


def saved_list(_: Texts, poems: Sequence[StoredPoem], page: int, total: int, owner: int) -> View:
    if not poems:
        return View(_("Nothing saved yet. Press “☆ Save” under a poem that you like."))
    numbered = list(enumerate(poems, page * PAGE_SIZE + 1))
    text = paragraphs(
        bold(_("Saved poems: {count}", count=total)),
        lines(_entry(_, number, stored) for number, stored in numbered),
    )
    opens = [button(str(n), Action.SAVED_OPEN, page, p.id, owner=owner) for n, p in numbered]
    turns = [
        button(label, Action.SAVED_PAGE, other, owner=owner)
        for label, other in (("‹", page - 1), ("›", page + 1))
        if 0 <= other * PAGE_SIZE < total
    ]
    return View(text, rows(opens, 4) + rows(turns, 2))


def _entry(_: Texts, number: int, stored: StoredPoem) -> str:
    title = bold(shorten(title_of(_, stored.draft.poem), OPENING_CHARS))
    return spaced(f"{number}.", title, opening(stored.draft))


def saved_poem(_: Texts, stored: StoredPoem, page: int, owner: int) -> View:
    use = button(_("Work on it"), Action.SAVED_USE, stored.id, owner=owner)
    row = [
        button("‹ " + _("Back"), Action.SAVED_PAGE, page, owner=owner),
        # A game's poem stays as its authors wrote it.
        button(_("Card"), Action.CARD, stored.id) if stored.draft.credit else use,
        button(_("Remove"), Action.SAVED_DROP, page, stored.id, owner=owner),
    ]
    return View(draft_text(_, stored.draft), [row])


def export_view(
    _: Texts, saved: Sequence[StoredPoem], written: Sequence[StoredPoem], zone: tzinfo
) -> View:
    kept = {stored.draft.words for stored in saved}
    # Of several records of one poem, the oldest has the day on which it was written.
    distinct = {stored.draft.words: stored for stored in sorted(written, key=lambda p: -p.id)}
    others = [stored for words, stored in distinct.items() if words not in kept]
    if not saved and not others:
        return View(_("You have no poems yet. Send me a title, such as 渡口."))
    sections = {_("Saved"): saved, _("Other poems"): others}
    data = text_file(
        {name: [_exported(_, p, zone) for p in each] for name, each in sections.items()}
    )
    caption = _("Your poems: {count}", count=len(saved) + len(others))
    return View(caption, document=("lingxi-poems.txt", data))


def text_file(sections: Mapping[str, Sequence[str]]) -> bytes:
    parts = []
    for heading, poems in sections.items():
        if poems:
            parts += [f"======== {heading} ========", *poems]
    # The byte order mark makes phones and older editors read the file as UTF-8.
    return ("\n\n\n".join(parts) + "\n").encode("utf-8-sig")


def _exported(_: Texts, stored: StoredPoem, zone: tzinfo) -> str:
    poem, day = stored.draft.poem, datetime.fromtimestamp(stored.created, zone).date()
    text, authors = _credited(_, stored.draft)
    notes = " · ".join(filter(None, (str(day), footer(_, stored.draft), authors)))
    return f"《{title_of(_, poem)}》\n\n{text}\n\n{notes}"


def _credited(_: Texts, draft: Draft) -> tuple[str, str]:
    """Its lines with their authors' marks, and what those mean."""
    if draft.credit:
        return "\n".join(" ".join(filter(None, verse)) for verse in credits.verses(_, draft)), ""
    poem = draft.manuscript
    if {line.by for line in poem.verses} == {"machine"} and not draft.request.lyric:
        return draft.poem.text, _("every line by Lingxi")
    text = "\n".join(poem.marked())
    return text, "" if text == draft.poem.text else _("◆ by Lingxi, ◇ partly by Lingxi")


def forget_question(_: Texts, owner: int) -> View:
    row = [
        button(_("Erase everything"), Action.FORGET, owner=owner),
        button(_("Keep it"), Action.KEEP, owner=owner),
    ]
    question = _(
        "Erase your settings and all of your poems, saved or not? This cannot be undone. "
        "/export gives you a copy first."
    )
    return View(question, [row])
