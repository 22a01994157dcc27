"""Words that must not appear, however they are written or spaced out."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from lingxi_core.errors import LingxiError
from lingxi_core.files import read_lines
from lingxi_core.text.normalise import canonical

MOST_WORDS, LONGEST_WORD = 200_000, 64
# Sexual and abusive words, which the model never writes.
DEFAULT = Path(__file__).with_name("blocked.txt")


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", canonical(text).casefold())


class Blocklist:
    def __init__(self, words: Iterable[str] = ()) -> None:
        self.words = frozenset(filter(None, map(_plain, words)))
        self._lengths = sorted(set(map(len, self.words)))

    @classmethod
    def read(cls, path: Path) -> Self:
        """Words on their own lines or between commas. A # starts a comment."""
        words: list[str] = []
        for number, line in read_lines(path):
            found = re.split(r"[,，、;；\t]", re.split("[#＃]", line)[0])
            words += filter(str.strip, found)
            if len(words) > MOST_WORDS or any(len(word.strip()) > LONGEST_WORD for word in found):
                raise LingxiError(
                    f"{path}, line {number}: a list takes up to {MOST_WORDS:,} words "
                    f"of up to {LONGEST_WORD} characters."
                )
        return cls(words)

    def completes(self, before: str, word: str) -> bool:
        """Whether adding the word to simplified, bare text makes a listed one."""
        return bool(self._completed(before + word, len(before)))

    def find(self, text: str) -> str | None:
        """The first listed word in the text."""
        return self._completed(_plain(text), 0)

    def _completed(self, plain: str, known: int) -> str | None:
        """A listed word that ends after the first `known` characters of simplified, bare text."""
        for end in range(known + 1, len(plain) + 1):
            for length in self._lengths:
                if length <= end and plain[end - length : end] in self.words:
                    return plain[end - length : end]
        return None
