"""The baselines: beam search, diverse beam search, and ZBeam, which merges into a lattice."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from lingxi_core.decoding.asks import Choice, Steps
from lingxi_core.decoding.search.explorer import CHILDREN, Explorer
from lingxi_core.decoding.walk import Path
from lingxi_core.limits import MAX_WIDTH

# What a group pays for a word that an earlier group took in the same step.
DIVERSITY_PENALTY = 2.0
# A first guess at the tokens in a line, and the margin kept so that the beam gets to the end.
_TOKENS_A_LINE, _MARGIN = 8.0, 1.15


def beam_search(
    explorer: Explorer, groups: int = 1, absorbs: Callable[[Path], bool] = lambda _: False
) -> Steps[list[Path]]:
    """A finished path keeps its place in the beam. One that `absorbs` takes in leaves it."""
    start = explorer.walk.start()
    beams = [[start] for _ in range(groups)]
    words = explorer.walk.form.lexicon.vocabulary.words
    finished: list[list[Path]] = [[] for _ in range(groups)]
    width = _width(explorer, [start], 0)
    while live := list(dict.fromkeys(path for beam in beams for path in beam)):
        if not any(finished):
            width = _width(explorer, live, width)
        options = yield from explorer.options(live, max(width // groups + 2, CHILDREN))
        choices, taken = dict(zip(live, options, strict=True)), Counter[int]()
        for group, beam in enumerate(beams):
            room = len(range(group, width, groups)) - len(finished[group])
            grown = (p for p in _best_first(explorer, beam, choices, taken) if not absorbs(p))
            kept = list(islice(grown, room))
            taken.update(path.node.token for path in kept if path.node.token in words)
            finished[group] += filter(explorer.walk.finished, kept)
            beams[group] = [path for path in kept if not explorer.walk.finished(path)]
    return [path for paths in finished for path in paths]


def _best_first(
    explorer: Explorer, beam: Sequence[Path], options: dict[Path, list[Choice]], taken: Counter[int]
) -> Iterator[Path]:
    def score(pair: tuple[Path, Choice]) -> float:
        path, choice = pair
        return path.total + choice.score - DIVERSITY_PENALTY * taken[choice.token]

    ranked = sorted(((p, c) for p in beam for c in options[p]), key=score, reverse=True)
    return filter(None, (explorer.walk.step(path, choice) for path, choice in ranked))


def _width(explorer: Explorer, live: Sequence[Path], current: int) -> int:
    """As wide as the rest of the budget allows, judging by the lines so far."""
    layout, path = explorer.walk.layout, live[0]
    written, left = path.draft.number - layout.first, layout.stop - path.draft.number
    # In the last line the end is so near that the width would run away, so there it stays.
    if explorer.request.width or (current and left == 1):
        return explorer.request.width or current
    in_hand = len(path.draft.words)
    a_line = (path.size - in_hand + 2 * _TOKENS_A_LINE) / (written + 2)
    steps = a_line * left - min(in_hand, a_line / 2)
    return min(max(int(explorer.left / (_MARGIN * steps)), 1), MAX_WIDTH)
