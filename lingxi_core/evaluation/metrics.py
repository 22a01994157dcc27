"""The papers' metrics, on texts that are already cut into tokens or characters."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from statistics import fmean, linear_regression

from pypinyin import Style, lazy_pinyin

from lingxi_core.text.normalise import ANY_HAN
from lingxi_core.text.rhyme import sound_class

Tokens = Sequence[Hashable]
Gram = tuple[Hashable, ...]
_ZIPF_RANKS, _BLEU_TEXTS = 5000, 1000
# Smoothing method 1 counts this much of a match where there is none.
_EPSILON = 0.1
_PARTICLES = "的地得了着们么呢吗吧啊呀啦"
# As in 轻轻地, whose 地 pypinyin reads as the noun.
_ADVERB = re.compile(r"(.)\1地$")


def ngrams(tokens: Tokens, n: int) -> Counter[Gram]:
    return Counter(zip(*(tokens[start:] for start in range(n)), strict=False))


def _entropy(counts: Iterable[int]) -> float:
    sizes = list(counts)
    total = sum(sizes)
    return sum(size / total * math.log(total / size) for size in sizes)


def ngram_entropy(tokens: Tokens, n: int) -> float:
    """Ent-n, in nats."""
    return _entropy(ngrams(tokens, n).values())


def zipf(texts: Iterable[Tokens]) -> float:
    """Minus the slope of log count on log rank."""
    common = Counter(token for text in texts for token in text).most_common(_ZIPF_RANKS)
    if len(common) < 2:
        return math.nan
    ranks = [math.log(rank) for rank in range(1, len(common) + 1)]
    return -linear_regression(ranks, [math.log(count) for _, count in common]).slope


def self_bleu(texts: Sequence[Tokens], n: int) -> float:
    """The mean sentence BLEU of a text against all the others, in time linear in their size."""
    if len(texts) < 2:
        return math.nan
    by_order = [_precisions(texts, order) for order in range(1, n + 1)]
    lengths, scores = Counter(map(len, texts)), []
    for text, precisions in zip(texts[:_BLEU_TEXTS], zip(*by_order, strict=True), strict=False):
        brevity = _brevity(len(text), lengths - Counter([len(text)]))
        scores.append(brevity * math.prod(precisions) ** (1 / n))
    return fmean(scores)


def _precisions(texts: Sequence[Tokens], order: int) -> list[float]:
    counted = [ngrams(text, order) for text in texts]
    # Clipping a count to the others' highest gives the same as clipping it to the second highest.
    second = _second_highest(counted)
    counted = counted[:_BLEU_TEXTS]
    matches = (sum(min(c[gram], second[gram]) for gram in c if gram in second) for c in counted)
    # With no word in common the score is 0, and is not smoothed.
    least = _EPSILON if order > 1 else 0
    return [(m or least) / max(c.total(), 1) for m, c in zip(matches, counted, strict=True)]


def _second_highest(counted: Iterable[Counter[Gram]]) -> dict[Gram, int]:
    """Of each gram's counts, for those in more than one text."""
    first: dict[Gram, int] = {}
    second: dict[Gram, int] = {}
    for counts in counted:
        for gram, count in counts.items():
            if highest := first.get(gram):
                second[gram] = max(second.get(gram, 0), min(count, highest))
            if not highest or count > highest:
                first[gram] = count
    return second


def _brevity(length: int, others: Iterable[int]) -> float:
    closest = min(others, key=lambda other: (abs(other - length), other))
    return min(math.exp(1 - closest / length), 1) if length else 0


def distinct(texts: Sequence[Tokens], n: int) -> float:
    """Distinct n-grams over all tokens."""
    return len({gram for text in texts for gram in ngrams(text, n)}) / sum(map(len, texts))


def repeats(lines: Iterable[Tokens]) -> float:
    """The share of a poem's pairs of neighbours that it has already used."""
    pairs = sum((ngrams(line, 2) for line in lines), Counter[Gram]())
    return 1 - len(pairs) / pairs.total() if pairs else 0.0


def rouge(text: Tokens, reference: Tokens, n: int) -> float:
    """ROUGE-n, as F1."""
    ours, theirs = ngrams(text, n), ngrams(reference, n)
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total() or 1)


def oracle_rouge(texts: Iterable[Tokens], reference: Tokens, n: int) -> float:
    return max((rouge(text, reference, n) for text in texts), default=0.0)


def line_class(line: str) -> str | None:
    """The rhyme class of the last character, as read in the whole line. Particles have none."""
    ends = [match.end() for match in ANY_HAN.finditer(line)]
    if not ends:
        return None
    line = line[: ends[-1]]
    if line[-1] in _PARTICLES and not lazy_pinyin(line, Style.TONE3)[-1][-1].isdigit():
        return None
    return None if _ADVERB.search(line) else sound_class(line)


def rhyme_entropy(lines: Iterable[str]) -> float:
    """Of the lines' classes, in nats. A line with none rhymes with no other."""
    return _entropy(Counter(line_class(line) or n for n, line in enumerate(lines)).values())
