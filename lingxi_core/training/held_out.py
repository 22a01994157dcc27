"""Bits per character on the poems that a run never learns from, as `lingxi score` counts them."""

from collections.abc import Sequence
from pathlib import Path

from lingxi_core.decoding.scoring import Tally, scorable
from lingxi_core.poem_files import read_poems
from lingxi_core.result import Score
from lingxi_core.training.examples import Example
from lingxi_core.training.learner import Learner
from lingxi_core.training.updates import Compute


class HeldOut:
    """False if it has no poem that can be scored."""

    def __init__(self, path: Path | None, learner: Learner, compute: Compute) -> None:
        poems, vocabulary = read_poems(path) if path else (), learner.vocabulary
        found = [scorable(vocabulary, learner.context, *poem) for poem in poems]
        passages = [passage for passage in found if passage]
        self._compute, self._examples = compute, [Example.of(*passage) for passage in passages]
        self._tally = Tally(
            tokens=sum(len(passage.scored) for passage in passages),
            characters=sum(vocabulary.han_count(passage.scored) for passage in passages),
            poems=len(passages),
            skipped=len(found) - len(passages),
        )

    def __bool__(self) -> bool:
        return self._tally.characters > 0

    def score(self, models: Sequence[Learner]) -> Score:
        return self._tally._replace(nats=self._compute.surprise(models, self._examples)).score()
