"""Steers keywords into a poem. The prompt alone gets an unrelated one in 3 poems of 10."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lingxi_core.decoding.lexicon import Piece
from lingxi_core.errors import InputError

# On the line where a keyword is due, its score is raised by this much, and more with each word.
_FIRST_BOOST, _BOOST_A_WORD = 2.0, 1.5


class Keyword(NamedTuple):
    text: str
    pieces: tuple[Piece, ...]


def boost(words_so_far: int) -> float:
    return _FIRST_BOOST + _BOOST_A_WORD * words_so_far


def plan(keywords: Sequence[Keyword], room: Mapping[int, int]) -> dict[int, list[Keyword]]:
    """The line that each keyword is due on, spread down the poem. `room` is in characters."""
    numbers, left = list(room), dict(room)
    due: dict[int, list[Keyword]] = {number: [] for number in numbers}
    for index, keyword in sorted(enumerate(keywords), key=lambda item: -len(item[1].text)):
        ideal = numbers[(2 * index + 1) * len(numbers) // (2 * len(keywords))]
        fitting = [number for number in numbers if left[number] >= len(keyword.text)]
        if not fitting:
            raise InputError(
                "The keyword {word} does not fit in this form: allow more lines, or longer ones.",
                word=keyword.text,
            )
        number = min(fitting, key=lambda n: (len(due[n]), abs(n - ideal)))
        due[number].append(keyword)
        left[number] -= len(keyword.text)
    return due
