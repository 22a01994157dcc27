"""Marks down what a poem has already said."""

from collections import Counter
from itertools import pairwise

from lingxi_core.decoding.layout import Layout
from lingxi_core.text.tokens import FIRST_WORD

# The title's characters that a search watches: its rarest few.
_WATCHED = 4


class Penalties:
    def __init__(self, layout: Layout) -> None:
        self._size = layout.request.penalty or 0.0
        self._common = layout.materials.last_common_id
        self._strict = layout.request.task == "search"
        lexicon = layout.materials.lexicon
        rare = sorted({t for t in layout.title if t > self._common}, reverse=True)
        chars = list(dict.fromkeys("".join(lexicon.tokens[token] for token in rare)))[:_WATCHED]
        self._echoes = [lexicon.containing(char) for char in chars] if self._strict else []

    def shifts(self, body: tuple[int, ...]) -> dict[int, float]:
        if not self._size:
            return {}
        if not self._strict:
            return {token: -self._size for token in body if token > self._common}
        return {token: -self._size * count for token, count in self._counts(body).items()}

    def _counts(self, body: tuple[int, ...]) -> Counter[int]:
        """A search seeks out whatever is likeliest, and nothing is likelier than a repeat.

        So it pays for each earlier use of a word, for each of the word after this same one,
        and for each of a character of the title, which guidance would have it say for ever.
        """
        counts = Counter(token for token in body if token > self._common)
        counts.update(b for a, b in pairwise(body) if a == body[-1] and b >= FIRST_WORD)
        for words in self._echoes:
            if uses := sum(token in words for token in body):
                counts.update(dict.fromkeys(words, uses))
        return counts
