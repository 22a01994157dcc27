"""The passage format, which the model reads in training and in use:

style (title [TITLE])? (keyword [KEYWORD])* [LINES-n]? [START-OF-PASSAGE]
([CHARS-n]? [RHYME-c]? words [NEWLINE] | [STANZA])* [END-OF-PASSAGE] (title [TITLE])?
"""

from collections.abc import Iterable, Sequence

from lingxi_core.text.tokens import KEYWORD, LINES, NEWLINE, STANZA, START, STYLES, TITLE
from lingxi_core.text.vocabulary import Vocabulary


def prompt(
    style: str | int,
    title: Sequence[int] = (),
    keywords: Iterable[Sequence[int]] = (),
    lines: int | None = None,
) -> list[int]:
    """Everything before the poem's first word.

    `style` names one that every model has, or is a token from `Vocabulary.styles`.
    """
    ids = [STYLES[style] if isinstance(style, str) else style]
    if title:
        ids += [*title, TITLE]
    for keyword in keywords:
        ids += [*keyword, KEYWORD]
    if lines in LINES:
        ids.append(LINES[lines])
    return [*ids, START]


def body(vocabulary: Vocabulary, lines: Iterable[str]) -> list[int]:
    """A blank line is a stanza break, and one with nothing that the model reads is left out."""
    ids: list[int] = []
    for line in lines:
        if not line.strip():
            ids.append(STANZA)
        elif encoded := vocabulary.encode(line):
            ids += [*encoded, NEWLINE]
    return ids
