"""What a book holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from bot.domain.club import Section
from bot.domain.records import DAILY, SUBMITTED, StoredPoem
from bot.i18n import N_, Texts
from bot.views import credits
from bot.views.poems import title_of

SECTION_NAMES = {
    Section.WINNERS: N_("Winners"),
    Section.ENTRIES: N_("Contest entries"),
    Section.OWN: N_("Members' own"),
    Section.DAILY: N_("Daily answers"),
    Section.TOGETHER: N_("Written together"),
    Section.LINGXI: N_("By Lingxi"),
}
_SECTIONS = {"contest": Section.ENTRIES, DAILY: Section.DAILY, SUBMITTED: Section.OWN}


def section_of(stored: StoredPoem) -> Section:
    credit = stored.draft.credit
    assert credit
    if credit.won:
        return Section.WINNERS
    if not credit.members and not credit.is_joint:
        return Section.LINGXI
    return _SECTIONS.get(credit.game, Section.TOGETHER)


@dataclass(frozen=True, slots=True)
class Piece:
    """A poem as it is printed. It takes far less memory than its record."""

    section: Section
    title: str
    # Each line with its signature, where it has more than one author.
    verses: tuple[tuple[str, str], ...]
    authors: tuple[str, ...]
    day: date
    # The game or the theme that it was written for.
    source: str
    has_machine_lines: bool

    @classmethod
    def of(cls, _: Texts, stored: StoredPoem, day: date) -> "Piece":
        draft, credit = stored.draft, stored.draft.credit
        assert credit
        source = "" if credit.game == SUBMITTED else credits.game_name(_, credit.game)
        if source and draft.request.title != draft.poem.title:
            source += f"《{draft.request.title}》"
        return cls(
            section_of(stored),
            title_of(_, draft.poem),
            tuple(credits.verses(_, draft)),
            tuple(dict.fromkeys(credits.name_of(_, author) for author in credit.authors)),
            day,
            source,
            None in credit.authors,
        )


@dataclass(frozen=True)
class Book:
    title: str
    # Oldest first.
    pieces: list[Piece]

    def parts(self) -> Iterator[tuple[Section, list[tuple[int, Piece]]]]:
        """The sections that have poems, each poem with its number in the book."""
        before = 0
        for section in Section:
            if pieces := [piece for piece in self.pieces if piece.section is section]:
                yield section, list(enumerate(pieces, before + 1))
                before += len(pieces)
