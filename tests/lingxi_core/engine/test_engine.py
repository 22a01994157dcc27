from contextlib import closing
from itertools import count

import pytest

from lingxi_core import Cancelled, LingxiError, TimedOut
from lingxi_core.decoding.asks import Ask, Node, Read, read, together
from lingxi_core.engine.engine import Engine
from lingxi_core.engine.job import Job
from lingxi_core.engine.scheduler import RowLimits, Scheduler
from lingxi_core.request import METHODS
from tests.lingxi_core.table import IDS, TableRunner, random_table, task_for

WIND, BOAT, MOON = IDS["风"], IDS["舟"], IDS["月"]


class CheckedRunner(TableRunner):
    """Fails if a slot is overwritten while a node that is asked about still needs it."""

    def __init__(self):
        super().__init__(random_table(0))
        self.stored = {}

    def run(self, nodes, asks):
        self.stored |= {node.slots[-1]: node.token for node in nodes}
        for node in (*nodes, *(ask.node for ask in asks)):
            assert [self.stored[slot] for slot in node.slots] == node.tokens()
        return super().run(nodes, asks)


def start(slots=20_000, **rows):
    runner = CheckedRunner()
    return runner, closing(Engine(runner, Scheduler(slots, RowLimits(**rows))))


def chain(token, steps, width=1):
    """Asks about `width` fresh nodes a step, and keeps none."""
    for _ in range(steps) if steps else count():
        yield [Ask(Node().child(token), Read(WIND)) for _ in range(width)]
    return token


def job_for(**options):
    return Job(*task_for(**options))


@pytest.mark.slow
def test_jobs_of_every_kind_share_steps_and_return_their_slots():
    runner, engine = start()
    kinds = [{"rhyme": "ang", "lines": 4}, {"task": "lines", "given": "风"}, {"title": ""}]
    kinds += [{"task": "title", "given": "风"}, {"lines": 32, "length": 7}]
    kinds += [{"task": "search", "method": name, "lines": 3, "budget": 150} for name in METHODS]
    with engine as engine:
        engine.submit(*(jobs := [job_for(**options) for options in kinds]))
        assert all(job.result(60).poems for job in jobs)
        assert engine.stats().free_slots == 20_000
    assert len(runner.steps[0][1]) > 4


def test_a_jobs_draws_do_not_depend_on_its_neighbours():
    with start()[1] as engine:
        engine.submit(alone := job_for(seed=7))
        alone.result(60)
        engine.submit(*(crowd := [job_for(seed=seed) for seed in range(5, 10)]))
        poems = [job.result(60).poems[0].lines for job in crowd]
    assert poems[2] == alone.result().poems[0].lines
    assert len(set(poems)) == 5


def test_a_shared_prefix_is_computed_once_even_across_steps():
    root = Node().extend([MOON] * 10)
    runner, engine = start(each_light_job=4)
    with engine as engine:
        engine.submit(job := Job(together(read(root, [t, WIND]) for t in (WIND, BOAT, WIND)), 12))
        job.result(60)
    assert [len(nodes) for nodes, _ in runner.steps] == [4, 4, 4, 0]


def test_when_slots_run_out_jobs_wait_their_turn():
    runner, engine = start(slots=10)
    with engine as engine:
        engine.submit(*(jobs := [Job(chain(token, 20), 6) for token in (WIND, BOAT)]))
        assert [job.result(60) for job in jobs] == [WIND, BOAT]
    assert [asked for _, asked in runner.steps] == [["风"]] * 20 + [["舟"]] * 20


def test_a_search_never_starves_a_poem_nor_a_poem_a_search():
    runner, engine = start(slots=1000, heavy_jobs_beside_light=12)
    searches = [Job(chain(token, 0, width=100), 300, heavy=True) for token in (BOAT, MOON, MOON)]
    with engine as engine:
        engine.submit(*searches, poem := Job(chain(WIND, 6), 250))
        poem.result(60)
    assert [sorted(asked).count("风") for _, asked in runner.steps[:6]] == [1] * 6
    assert [asked[1:] for _, asked in runner.steps[:6]] == [["舟"] * 12, ["月"] * 12] * 3


def test_a_lone_bulk_job_takes_a_third_of_the_rows_beside_a_poem():
    runner, engine = start(slots=1000, heavy_jobs_beside_light=12)
    scheduled = Job(chain(BOAT, 0, width=100), 300, heavy=True)
    scheduled.bulk = True
    with engine as engine:
        engine.submit(scheduled, poem := Job(chain(WIND, 6), 250))
        poem.result(60)
    assert [asked for _, asked in runner.steps[:6]] == [["风", *["舟"] * 4]] * 6


def test_a_waiting_search_gets_in_while_poems_keep_coming():
    runner, engine = start(slots=100)
    poems = [Job(chain(WIND, 3 + index % 4), 20) for index in range(40)]
    with engine as engine:
        engine.submit(*poems[:5], Job(chain(BOAT, 1), 70, heavy=True), *poems[5:])
        poems[-1].result(60)
    assert any("舟" in asked for _, asked in runner.steps[:10])


def test_a_decoder_that_is_busy_by_itself_lets_others_run_and_can_be_cancelled():
    def busy():
        while True:
            yield []

    with start()[1] as engine:
        engine.submit(thinking := Job(busy(), 1, heavy=True), poem := Job(chain(WIND, 5), 5))
        assert poem.result(60) == WIND
        thinking.cancel()
        with pytest.raises(Cancelled):
            thinking.result(60)


def test_a_large_request_for_lines_queues_with_the_searches():
    assert [task_for(task="lines", top=top).heavy for top in (5, 20)] == [False, True]


def test_cancelling_and_deadlines_stop_running_and_waiting_jobs():
    running, waiting = Job(chain(WIND, 0), 10), Job(chain(WIND, 0), 10)
    late = Job(chain(WIND, 0), 10, timeout=0.05)
    with start(slots=10)[1] as engine:
        engine.submit(running, waiting, late)
        with pytest.raises(TimedOut):
            late.result(60)
        for job in (waiting, running):
            job.cancel()
            with pytest.raises(Cancelled):
                job.result(60)
        assert engine.stats().free_slots == 10


def raises_later():
    yield from chain(WIND, 2)
    raise ValueError("a bug")


def exits():
    yield []
    raise SystemExit("goodbye")


def asks_nonsense():
    yield [Ask(Node().child(WIND), Read(10**6))]


@pytest.mark.parametrize(
    ("decoder", "slots", "cause"),
    [
        (raises_later, 5, "a bug"),
        (exits, 5, "goodbye"),
        (asks_nonsense, 5, "out of bounds"),
        (lambda: read(Node().child(WIND), [WIND] * 9), 5, "more than the 5 nodes"),
        (lambda: chain(WIND, 1), 101, "more memory"),
    ],
)
def test_one_jobs_failure_harms_no_other(decoder, slots, cause):
    with start(slots=100)[1] as engine:
        engine.submit(good := Job(chain(BOAT, 9), 5), bad := Job(decoder(), slots))
        with pytest.raises(BaseException, match=cause):
            bad.result(60)
        assert good.result(60) == BOAT
        assert engine.stats().free_slots == 100


def test_closing_cancels_jobs_and_refuses_new_ones():
    with start()[1] as engine:
        engine.submit(job := Job(chain(WIND, 0), 5))
    with pytest.raises(Cancelled):
        job.result(60)
    with pytest.raises(LingxiError, match="closed"):
        engine.submit(Job(chain(WIND, 1), 5))
