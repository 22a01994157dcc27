"""Best-k search: parallel exploration, temporal decay and heap pruning."""

from collections.abc import Callable
from typing import NamedTuple

from lingxi_core.decoding.asks import Choice, Steps
from lingxi_core.decoding.search.explorer import Explorer, shares
from lingxi_core.decoding.walk import Path
from lingxi_core.request import Request

# With this share of its allowance gone and nothing finished, it follows one path to the end.
_PATIENCE = 0.7


class Entry(NamedTuple):
    path: Path
    score: float
    # The round in which it was found.
    time: int


def path_score(path: Path, root: Path, request: Request) -> float:
    total, size = path.total - root.total, max(path.size - root.size, 1)
    match request.scoring:
        case "sum":
            return total
        case "mean":
            return total / size
        case "length":
            return float(total / size**request.alpha)
    return path.last


def decayed(entry: Entry, now: int, request: Request) -> float:
    return float(entry.score - (request.kappa or 0) * (now - entry.time) ** request.beta)


def best_k(
    explorer: Explorer, root: Path, allowance: int, done: Callable[[Path], bool]
) -> Steps[list[Path]]:
    """The paths that were `done`. It overruns its allowance only to finish a first one."""
    request = explorer.request
    heap, finished = [Entry(root, 0.0, -1)], list[Path]()
    spent = now = 0
    while heap and explorer.left and (spent < allowance or not finished):
        if finished or spent < _PATIENCE * allowance:
            group = _pop_group(explorer, heap, allowance - spent)
        else:
            explorer.rescued = True
            group = [heap.pop(max(range(len(heap)), key=lambda i: (heap[i].time, -i)))]
        options = yield from explorer.frontier([entry.path for entry in group])
        for entry, choices in zip(group, options, strict=True):
            for child in _likely_children(explorer, entry.path, choices):
                if done(child):
                    finished.append(child)
                else:
                    heap.append(Entry(child, path_score(child, root, request), now))
        spent, now = spent + len(group), now + 1
        heap.sort(key=lambda entry: -decayed(entry, now, request))
        del heap[request.heap :]
    return finished


def _pop_group(explorer: Explorer, heap: list[Entry], most: int) -> list[Entry]:
    """k nodes, drawn at random from the best `pool`."""
    size = min(explorer.request.group or 1, len(heap), most)
    pool = min(max(explorer.request.pool or 1, size), len(heap))
    places = sorted(explorer.random.sample(range(pool), size), reverse=True)
    return [heap.pop(place) for place in places][::-1]


def _likely_children(explorer: Explorer, path: Path, choices: list[Choice]) -> list[Path]:
    """Those with a share of gamma or more; or the best one, where the form refuses them all."""
    likely = sum(share >= explorer.request.gamma for share in shares(choices))
    found = list(explorer.children(path, choices[:likely]))
    if not found and (other := next(explorer.children(path, choices[likely:]), None)):
        return [other]
    return found
