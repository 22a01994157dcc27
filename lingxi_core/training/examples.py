"""Documents as the model is shown them: in the passage format, with controls drawn afresh."""

import heapq
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple, Self

import torch
from torch import Tensor

from lingxi_core.text import passage
from lingxi_core.text.rhyme import word_class
from lingxi_core.text.tokens import CUES, END, NEWLINE, PAD, STANZA, TITLE
from lingxi_core.text.vocabulary import Vocabulary
from lingxi_core.training.documents import Document

IGNORE = -100
# The share of passages that have each control, or that have their title last.
_STYLED, _KEYWORDED, _COUNTED, _CUED, _UNTITLED = 0.75, 0.3, 0.7, 0.45, 0.2


class Example(NamedTuple):
    ids: list[int]
    # What should follow each id: IGNORE where that is a control, which is read and never predicted.
    targets: list[int]

    @classmethod
    def of(cls, prompt: list[int], scored: list[int]) -> Self:
        return cls([*prompt, *scored[:-1]], [IGNORE] * (len(prompt) - 1) + scored)

    def pieces(self, context: int) -> Iterator[Self]:
        for at in range(0, len(self.ids), context):
            yield type(self)(self.ids[at : at + context], self.targets[at : at + context])


class Renderer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        classes = map(word_class, vocabulary.tokens)
        self._cue_of = [CUES[name] if name else None for name in classes]

    def render(self, document: Document, chance: Random) -> Example:
        title = document.title
        if document.style == "prose" and document.keywords:
            title = chance.choice(document.keywords[:2])
        first = title if chance.random() >= _UNTITLED else ()
        last = [*title, TITLE] if title and not first else []
        body = self._cued(document.body, chance)
        example = Example.of(_prompt(document, first, chance), [*body, END, *last])
        if first:
            example.targets[: len(first) + 1] = [*first, TITLE]
        _look_past_cues(example.targets)
        return example

    def _cued(self, body: Sequence[int], chance: Random) -> list[int]:
        if chance.random() >= _CUED:
            return list(body)
        rate, ids, start = chance.uniform(0.2, 1), list[int](), 0
        for token in body:
            if token == NEWLINE and (cue := self._cue_of[ids[-1]]) and chance.random() < rate:
                ids.insert(start, cue)
            ids.append(token)
            start = len(ids) if token in (NEWLINE, STANZA) else start
        return ids


def _prompt(document: Document, title: Sequence[int], chance: Random) -> list[int]:
    styled = document.style == "prose" or chance.random() < _STYLED
    wanted = chance.choice([1, 1, 2, 2, 3, 4]) if chance.random() < _KEYWORDED else 0
    keywords = chance.sample(document.keywords, min(wanted, len(document.keywords)))
    lines = document.body.count(NEWLINE) if chance.random() < _COUNTED else None
    return passage.prompt(document.style if styled else "any", title, keywords, lines)


def _look_past_cues(targets: list[int]) -> None:
    """A line's first word is then predicted alike, whether or not a cue is about to be fed."""
    cues = set(CUES.values())
    for index, target in enumerate(targets):
        if target in cues:
            targets[index] = targets[index + 1]


class Rows(NamedTuple):
    """Examples packed side by side. Each is (rows, width); a position of 0 opens an example."""

    ids: Tensor
    targets: Tensor
    positions: Tensor


def pack(examples: list[Example], width: int, at_once: int, device: torch.device) -> Iterator[Rows]:
    """Rows of about this width, `at_once` at a time. Their lengths are even, so padding is rare."""
    count = min(-(-sum(len(example.ids) for example in examples) // width), len(examples))
    rows: list[list[Example]] = [[] for _ in range(count)]
    shortest = [(0, index) for index in range(count)]
    for example in sorted(examples, key=lambda example: -len(example.ids)):
        length, index = shortest[0]
        heapq.heapreplace(shortest, (length + len(example.ids), index))
        rows[index].append(example)
    for start in range(0, count, at_once):
        yield _padded(rows[start : start + at_once], device)


def _padded(rows: list[list[Example]], device: torch.device) -> Rows:
    def table(lists: list[list[int]], fill: int) -> Tensor:
        width = max(map(len, lists))
        return torch.tensor([row + [fill] * (width - len(row)) for row in lists], device=device)

    return Rows(
        table([[token for example in row for token in example.ids] for row in rows], PAD),
        table([[token for example in row for token in example.targets] for row in rows], IGNORE),
        table([[at for example in row for at in range(len(example.ids))] for row in rows], 0),
    )
