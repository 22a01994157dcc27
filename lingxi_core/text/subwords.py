"""Cuts text into known words by their frequencies alone."""

import math
from collections.abc import Mapping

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


def log_shares(counts: Mapping[str, int]) -> dict[str, float]:
    total = sum(counts.values()) or 1
    return {word: math.log(max(count, 1) / total) for word, count in counts.items()}
