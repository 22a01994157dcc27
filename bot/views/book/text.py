"""A book as plain text."""

from bot.i18n import Texts
from bot.views.book.contents import SECTION_NAMES, Book, Piece
from bot.views.saved import text_file


def book_text(_: Texts, book: Book) -> bytes:
    return text_file(
        {
            _(SECTION_NAMES[section]): [piece_text(_, p) for _n, p in poems]
            for section, poems in book.parts()
        }
    )


def piece_text(_: Texts, piece: Piece) -> str:
    verses = "\n".join(" ".join(filter(None, verse)) for verse in piece.verses)
    notes = " · ".join(filter(None, (_(", ").join(piece.authors), str(piece.day), piece.source)))
    return f"《{piece.title}》\n\n{verses}\n\n{notes}"
