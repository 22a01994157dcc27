"""Algorithm 1 of the Lingxi paper: a small vocabulary that still covers the words' long tail."""

import math
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from lingxi_core.errors import LingxiError
from lingxi_core.text.subwords import split
from lingxi_core.text.vocabulary import Vocabulary
from lingxi_core.training.corpus import Corpus
from lingxi_core.training.saving import write_text
from lingxi_core.training.segmented import Segmented

HEAD, MIN_COUNT = 0.9, 4
# In a small corpus most words are rare, so the least count falls until this much is covered.
_LEAST_COVERAGE = 0.99


class Sizes(NamedTuple):
    words: int
    basic: int
    expanded: int
    final: int
    coverage: float
    min_count: int


def from_corpus(
    corpus: Corpus, head: float = HEAD, min_count: int | None = None, jobs: int | None = None
) -> tuple[Vocabulary, Sizes]:
    verse = Segmented(corpus.train, jobs=jobs).counts()
    if not verse:
        raise LingxiError(f"{corpus.train} holds no Chinese words.")
    return build(verse, Segmented(corpus.prose, True, jobs).counts(), head, min_count)


def build(
    verse: Counter[str], prose: Counter[str], head: float = HEAD, min_count: int | None = None
) -> tuple[Vocabulary, Sizes]:
    both = verse + prose
    basic = _head(both, head) | _head(verse, head)
    expanded = _expand(both, basic)
    least = min_count or _least_count(expanded)
    final = {word: count for word, count in expanded.most_common() if count >= least}
    if not final:
        raise LingxiError(f"No word occurs {least} times: lower --min-count.")
    sizes = len(both), len(basic), len(expanded), len(final)
    return Vocabulary(final), Sizes(*sizes, _coverage(expanded, least), least)


def _head(counts: Counter[str], share: float) -> set[str]:
    """The fewest of the commonest words that make up this share of the text."""
    wanted, kept = share * counts.total(), set()
    for word, count in counts.most_common():
        if wanted <= 0:
            break
        kept.add(word)
        wanted -= count
    return kept


def _expand(counts: Counter[str], basic: set[str]) -> Counter[str]:
    total, expanded = counts.total(), Counter[str]()
    log_shares = {word: math.log(counts[word] / total) for word in basic}
    for word, count in counts.items():
        for part in split(word, log_shares):
            expanded[part] += count
    return expanded


def _coverage(counts: Counter[str], least: int) -> float:
    return sum(count for count in counts.values() if count >= least) / counts.total()


def _least_count(counts: Counter[str]) -> int:
    return next(n for n in range(MIN_COUNT, 0, -1) if _coverage(counts, n) >= _LEAST_COVERAGE)


def write_vocabulary(vocabulary: Vocabulary, path: Path) -> None:
    write_text(path, (f"{token}\t{vocabulary.counts.get(token, 0)}" for token in vocabulary.tokens))
