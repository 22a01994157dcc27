"""Reranks finished poems by how they read as a whole, then chooses among them for difference."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from lingxi_core.decoding.asks import Steps, read, together
from lingxi_core.decoding.guards import bare
from lingxi_core.decoding.search.candidates import Candidate
from lingxi_core.decoding.variety import spread
from lingxi_core.decoding.walk import Walk, is_cue
from lingxi_core.text import passage
from lingxi_core.text.tokens import END, TITLE

# Against the mean log probability of a token: the weights of log P(title | poem) for each word
# of the title, of log P(the poem ends here), and of the share of character pairs that repeat.
_FIT, _CLOSURE, _REPEATS = 0.1, 0.1, 3.0
_OVERLAP_COST = 4.0
# The most nodes that reading candidates holds at once.
SLOTS = 3000


class Ranked(NamedTuple):
    poem: Candidate
    score: float


def shortlist_size(top: int) -> int:
    return 2 * top + 10


def rank(walk: Walk, candidates: Sequence[Candidate]) -> Steps[list[Ranked]]:
    first, top = len(walk.layout.before), walk.request.top
    size = shortlist_size(top)
    shortlist = spread(candidates, size, lambda c: c.promise, lambda c: c.lines[first:], 1.0)
    # Side by side, poems with the same beginning are read together and share its nodes.
    shortlist.sort(key=lambda candidate: candidate.body)
    longest = max(len(walk.layout.prompt) + len(c.body) + len(c.written) for c in shortlist)
    at_once, judged = max(SLOTS // (2 * longest + 4), 1), []
    for start in range(0, len(shortlist), at_once):
        judged += yield from together(_judge(walk, c) for c in shortlist[start : start + at_once])
    chosen = spread(judged, top, lambda r: r.score, lambda r: r.poem.lines[first:], _OVERLAP_COST)
    return sorted(chosen, key=lambda ranked: -ranked.score)


def _judge(walk: Walk, poem: Candidate) -> Steps[Ranked]:
    title = walk.layout.title
    # With no line count in its prompt, the model's surprise at the end says if the poem is whole.
    untitled = walk.root.extend([*passage.prompt(walk.layout.style), *poem.body])
    closure, *naming = yield from read(untitled, [END, *title, TITLE] if title else [END])
    fluency = (yield from _fluency(walk, poem)) if poem.fluency is None else poem.fluency
    fit = sum(naming) / max(len(title), 1)
    score = fluency + _FIT * fit + _CLOSURE * closure - _REPEATS * _repeats(poem.lines)
    return Ranked(poem._replace(fluency=fluency), score)


def _fluency(walk: Walk, poem: Candidate) -> Steps[float]:
    logps = yield from read(walk.start().node, poem.written)
    scored = [logp for token, logp in zip(poem.written, logps, strict=True) if not is_cue(token)]
    return sum(scored) / len(scored)


def _repeats(lines: Sequence[str]) -> float:
    found = [pair for line in lines for pair in pairwise(bare(line))]
    return 1 - len(set(found)) / len(found) if found else 0.0
