"""Words as ids: the second half of the CWS tokenizer."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Self

from lingxi_core.errors import ModelError
from lingxi_core.text.normalise import HAN
from lingxi_core.text.tokens import CONTROLS, UNK
from lingxi_core.text.words import words

# A character outside the vocabulary may always stand alone, at this log likelihood.
_UNKNOWN = -30.0
# No known subword is longer, which keeps a split linear in the word's length.
_LONGEST_SUBWORD = 32


def split(word: str, log_shares: Mapping[str, float]) -> list[str]:
    """The known subwords with the largest product of frequencies."""
    if word in log_shares:
        return [word]
    best = [(0.0, 0)]  # for each prefix: its log likelihood, and where its last part starts
    for end in range(1, len(word) + 1):
        options = [
            (best[start][0] + log_shares.get(word[start:end], _UNKNOWN), start)
            for start in range(max(0, end - _LONGEST_SUBWORD), end)
            if word[start:end] in log_shares or start == end - 1
        ]
        best.append(max(options, key=lambda option: option[0]))
    parts, end = [], len(word)
    while end:
        parts.append(word[best[end][1] : end])
        end = best[end][1]
    return parts[::-1]


class Vocabulary:
    def __init__(self, counts: Mapping[str, int]) -> None:
        """The control tokens, then these words in their order."""
        self.counts = dict(counts)
        self.tokens = [*CONTROLS, *counts]
        self.ids = {token: index for index, token in enumerate(self.tokens)}

    @classmethod
    def read(cls, path: Path) -> Self:
        rows = _read_rows(path)
        if tuple(token for token, _ in rows[: len(CONTROLS)]) != CONTROLS:
            raise ModelError(f"{path} does not begin with Lingxi's {len(CONTROLS)} control tokens.")
        if len(dict(rows)) != len(rows):
            raise ModelError(f"{path} lists a token twice.")
        return cls(dict(rows[len(CONTROLS) :]))

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def _log_shares(self) -> dict[str, float]:
        total = sum(self.counts.values()) or 1
        return {word: math.log(max(count, 1) / total) for word, count in self.counts.items()}

    def subwords(self, word: str) -> list[str]:
        return [word] if word in self.ids else split(word, self._log_shares)

    def encode_words(self, line: Iterable[str]) -> list[int]:
        return [self.ids.get(part, UNK) for word in line for part in self.subwords(word)]

    def encode(self, line: str) -> list[int]:
        return self.encode_words(words(line))

    def han_count(self, ids: Iterable[int]) -> int:
        return sum(len(self.tokens[index]) for index in ids if HAN.match(self.tokens[index]))


def _read_rows(path: Path) -> list[tuple[str, int]]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ModelError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeError:
        raise ModelError(f"{path} is cut short, or is not UTF-8 text.") from None
    rows = []
    # One token is the ideographic space, so lines are not stripped.
    for number, line in enumerate(text.rstrip("\n").split("\n"), 1):
        token, _, count = line.partition("\t")
        if not token or not count.strip().isdecimal():
            raise ModelError(f"{path}, line {number}, is not a token, a tab and a count.")
        rows.append((token, int(count)))
    return rows
