"""Reranks finished poems by how they read as a whole, then chooses among them for difference."""

from collections.abc import Sequence
from typing import NamedTuple

from lingxi_core.decoding.asks import Steps, read, together
from lingxi_core.decoding.judging import read_lines, worth
from lingxi_core.decoding.search.candidates import Candidate
from lingxi_core.decoding.variety import spread
from lingxi_core.decoding.walk import Walk
from lingxi_core.text import passage
from lingxi_core.text.tokens import END, TITLE

# Against the critic's mean worth of a line: the weights of log P(title | poem) for each word of
# the title, and of log P(the poem ends here).
_FIT, _CLOSURE = 0.1, 0.03
_OVERLAP_COST = 3.0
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
    layout = walk.layout
    lines = yield from read_lines(
        walk.form.lexicon.vocabulary, walk.start().node, poem.written, layout.subject, poem.lines
    )
    worths = yield from together(worth(layout.critic, line) for line in lines)
    logps = [logp for line in lines for logp in line.logps]
    fit = sum(naming) / max(len(title), 1)
    score = sum(worths) / len(worths) + _FIT * fit + _CLOSURE * closure
    return Ranked(poem._replace(fluency=sum(logps) / len(logps)), score)
