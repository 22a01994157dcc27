"""A book as one HTML file that needs nothing else. Markup escapes all that is put into it."""

from collections import Counter, defaultdict
from importlib.resources import files
from itertools import groupby, starmap

from markupsafe import Markup

from bot.i18n import ENGLISH, TRADITIONAL, Texts
from bot.parsing.times import Period
from bot.views import times
from bot.views.book.contents import SECTION_NAMES, Book, Piece
from bot.views.view import lines, shorten
from lingxi_core.text.normalise import ANY_HAN

_PAGE = Markup("""<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{style}</style>
{body}
</html>
""")
_COVER = Markup("""<header class="cover {layout}">
<h1>{title}</h1><p class="seal">{kind}</p>
<p class="facts">{period}<br>{count}</p>
</header>""")
_ENTRY = Markup(
    '<li><a href="#p{0}"><i>{0}</i><b>{1}<small>{2}</small></b><span>{3}</span></a></li>'
)
_POEM = Markup("""<article id="p{number}" class="{length}">
<header><a href="#contents">{number}</a><h3>{title}</h3><p>{authors}</p></header>
{stanzas}
<footer>{notes}</footer>
</article>""")
# A longer name, or one that is not Chinese, runs across the cover.
_UPRIGHT_CHARS = 8
# More lines than this cannot be kept on one page.
_PAGE_LINES = 20
_OPENING_CHARS = 9


def book_html(_: Texts, book: Book) -> bytes:
    parts = (_part(_, _(SECTION_NAMES[section]), poems) for section, poems in book.parts())
    page = _PAGE.format(
        language="zh-Hant" if _.language == TRADITIONAL else "zh-Hans",
        title=f"{book.title} · {_('Anthology')}",
        style=Markup(files(__package__).joinpath("book.css").read_text("utf-8")),
        body=lines([_cover(_, book), _contents(_, book), *parts, _authors(_, book)]),
    )
    return page.encode()


def _cover(_: Texts, book: Book) -> Markup:
    days = [piece.day for piece in book.pieces]
    is_chinese = all(map(ANY_HAN.match, book.title)) and _.language != ENGLISH
    return _COVER.format(
        layout="upright" if is_chinese and len(book.title) <= _UPRIGHT_CHARS else "across",
        title=book.title,
        kind=_("Anthology"),
        period=times.period_label(_, Period(min(days), max(days))),
        count=_("Poems: {count}", count=len(book.pieces)),
    )


def _contents(_: Texts, book: Book) -> Markup:
    titles = Counter(piece.title for piece in book.pieces)

    def entry(number: int, piece: Piece) -> Markup:
        """Poems on one theme are told apart by their first lines."""
        opening = shorten(piece.verses[0][0].strip(), _OPENING_CHARS) * (titles[piece.title] > 1)
        return _ENTRY.format(number, piece.title, opening, _(", ").join(piece.authors))

    parts = (
        Markup("<h3>{}</h3>\n<ol>{}</ol>").format(
            _(SECTION_NAMES[section]), lines(starmap(entry, poems))
        )
        for section, poems in book.parts()
    )
    return Markup('<nav id="contents"><h2>{}</h2>\n{}</nav>').format(_("Contents"), lines(parts))


def _part(_: Texts, name: str, poems: list[tuple[int, Piece]]) -> Markup:
    articles = lines(_poem(_, number, piece) for number, piece in poems)
    return Markup("<section><h2>{}</h2>\n{}</section>").format(name, articles)


def _poem(_: Texts, number: int, piece: Piece) -> Markup:
    runs = groupby(piece.verses, key=lambda verse: bool(verse[0]))
    stanzas = (
        Markup("").join(_line(*verse) for verse in run) for is_verse, run in runs if is_verse
    )
    return _POEM.format(
        number=number,
        length="long" if len(piece.verses) > _PAGE_LINES else "short",
        title=piece.title,
        authors=_(", ").join(piece.authors),
        stanzas=lines(Markup('<div class="stanza">{}</div>').format(each) for each in stanzas),
        notes=" · ".join(filter(None, (times.day_label(_, piece.day), piece.source))),
    )


def _line(text: str, signature: str) -> Markup:
    signed = signature and Markup(" <small>{}</small>").format(signature)
    return Markup("<p>{}{}</p>").format(text, signed)


def _authors(_: Texts, book: Book) -> Markup:
    """In the order in which they first appear."""
    numbers: dict[str, list[Markup]] = defaultdict(list)
    for number, piece in (poem for _section, poems in book.parts() for poem in poems):
        for author in piece.authors:
            numbers[author].append(Markup('<a href="#p{0}">{0}</a>').format(number))
    rows = (
        Markup("<dt>{}</dt><dd>{}</dd>").format(author, Markup(" ").join(links))
        for author, links in numbers.items()
    )
    is_in_it = any(piece.has_machine_lines for piece in book.pieces)
    note = _("What is signed Lingxi was written by a language model.") if is_in_it else ""
    page = Markup('<aside><h2>{}</h2>\n<dl>{}</dl>\n<p class="note">{}</p></aside>')
    return page.format(_("Authors"), lines(rows), note)
