"""The client against a real Redis. The test itself plays the worker, through its ledger."""

import asyncio

import pytest

from lingxi_core import Request
from tests.worker.helpers import events_of, lapse_leases, outcome_of
from worker import layout
from worker.client import CONNECTIONS, JobClient
from worker.contract import (
    Failed,
    Progressed,
    QueueFull,
    Requeued,
    Started,
    Unavailable,
    WorkerInfo,
)
from worker.ledger import Ledger

POEM = Request(title="渡口")
SEARCH = Request(title="渡口", task="search")
END = Failed(reason="error")


@pytest.fixture
def ledger(server):
    return Ledger(server.url, "one", jobs=8, searches=1)


def messages(server):
    return sum(server.client().llen(f"{layout.PREFIX}queue:{lane}") for lane in layout.LANES)


async def test_an_id_makes_one_job_even_after_its_end(server, jobs):
    assert sorted(await asyncio.gather(*(jobs.submit("a", POEM) for _ in "12"))) == [False, True]
    assert messages(server) == 1
    await jobs.cancel("a")
    assert not await jobs.submit("a", POEM)
    assert messages(server) == 0


async def test_bad_arguments_are_refused(jobs):
    for job_id in ("", "a b", "诗", "x" * 129):
        with pytest.raises(ValueError, match="job id"):
            await jobs.submit(job_id, POEM)
    for name in ("wait", "timeout"):
        with pytest.raises(ValueError, match=name):
            await jobs.submit("a", POEM, **{name: 0})


async def test_poems_stand_before_searches_and_move_up(jobs):
    for job_id, request in {"search": SEARCH, "first": POEM, "second": POEM}.items():
        await jobs.submit(job_id, request)
    assert [await jobs.place(name) for name in ("first", "second", "search")] == [1, 2, 3]
    assert await jobs.cancel("first")
    assert not await jobs.cancel("first")
    assert [await jobs.place(name) for name in ("first", "second", "search")] == [None, 1, 2]
    assert await events_of(jobs, "first") == [Failed(reason="cancelled")]


async def test_a_full_queue_refuses_only_new_jobs(server):
    async with JobClient(server.url, max_waiting=1) as jobs:
        await jobs.submit("a", SEARCH)
        with pytest.raises(QueueFull):
            await jobs.submit("b", POEM)
        assert not await jobs.submit("a", SEARCH)


async def test_a_job_expires_with_no_worker(server, jobs):
    await jobs.submit("a", POEM, wait=0.1)
    assert not await jobs.has_workers()
    assert await events_of(jobs, "a") == [Failed(reason="expired")]
    assert messages(server) == 0


async def test_an_overdue_job_is_not_started(jobs, ledger):
    await jobs.submit("a", POEM, wait=0.01)
    await asyncio.sleep(0.02)
    assert ledger.claim("a") is None
    assert await events_of(jobs, "a") == [Failed(reason="expired")]


async def test_forgetting_erases_a_job_and_frees_its_follower(server, jobs):
    await jobs.submit("a", POEM)
    following = asyncio.create_task(events_of(jobs, "a"))
    await asyncio.sleep(0.05)
    await jobs.forget("a")
    assert await following == await events_of(jobs, "never") == [Failed(reason="unknown")]
    assert set(server.client().keys()) <= {layout.PREFIX + "swept"}


async def test_another_process_follows_from_the_start(server, jobs, ledger):
    await jobs.submit("a", POEM)
    lease = ledger.claim("a")
    ledger.renew(lease, Progressed(lines=("一",)))
    ledger.finish(lease, END)
    async with JobClient(server.url) as restarted:
        assert await events_of(restarted, "a") == [Started(), Progressed(lines=("一",)), END]


async def test_hundreds_of_followers_share_a_few_connections(server, jobs):
    ids = [str(number) for number in range(300)]
    await asyncio.gather(*(jobs.submit(job_id, POEM) for job_id in ids))
    following = asyncio.gather(*(outcome_of(jobs, job_id) for job_id in ids))
    await asyncio.gather(*map(jobs.cancel, ids))
    assert await following == [Failed(reason="cancelled")] * 300
    assert len(server.client().client_list()) <= CONNECTIONS + 2


async def test_a_run_that_lost_its_lease_can_write_nothing(server, jobs, ledger):
    await jobs.submit("a", POEM)
    stale = ledger.claim("a")
    assert ledger.claim("a") is None
    lapse_leases(server)
    fresh = ledger.claim("a")
    assert not ledger.renew(stale, Progressed(lines=("旧",)))
    ledger.finish(stale, Failed(reason="timeout"))
    ledger.hand_back(stale)
    ledger.finish(fresh, END)
    assert await events_of(jobs, "a") == [Started(), Requeued(), Started(attempt=2), END]


async def test_leases_outlast_an_outage_of_any_length(server, jobs, ledger):
    await jobs.submit("a", POEM)
    lease = ledger.claim("a")
    server.client().zadd(layout.PREFIX + "leases", {"a": 1})
    server.client().set(layout.PREFIX + "swept", 1)
    ledger.sweep()
    assert ledger.renew(lease, None)


async def test_last_tries_do_not_share_a_worker(server, jobs, ledger):
    for job_id in "ab":
        await jobs.submit(job_id, POEM)
    for _ in range(2):
        assert ledger.claim("a") and ledger.claim("b")
        lapse_leases(server)
    assert ledger.claim("a")
    assert ledger.claim("b") is None
    lapse_leases(server)
    assert await outcome_of(jobs, "a") == Failed(reason="crashed")
    assert ledger.claim("b")


async def test_a_lost_message_is_sent_again_once(server, jobs, ledger):
    await jobs.submit("a", POEM)
    lost = server.client().rpop(layout.PREFIX + "queue:2")
    for _ in range(2):
        ledger.beat(WorkerInfo(name="one"))
    assert server.client().lrange(layout.PREFIX + "queue:2", 0, -1) == [lost]


async def test_status_and_expiry_of_every_key(server, jobs, ledger):
    for job_id in "abc":
        await jobs.submit(job_id, POEM)
    ledger.claim("a")
    ledger.finish(ledger.claim("b"), END)
    ledger.sweep()
    ledger.beat(info := WorkerInfo(name="one", tokens=7))
    status = await jobs.status()
    assert (status.waiting, status.running, status.workers) == (1, 1, (info,))
    client = server.client()
    assert all(key.startswith(layout.PREFIX) and client.ttl(key) > 0 for key in client.keys("*"))
    ledger.leave()
    assert not await jobs.has_workers()


async def test_a_follower_waits_out_a_restart_of_redis(server, jobs):
    await jobs.submit("a", POEM)
    following = asyncio.create_task(events_of(jobs, "a"))
    await asyncio.sleep(0.05)
    server.kill()
    with pytest.raises(Unavailable, match="cannot be reached"):
        await jobs.submit("b", POEM)
    server.start()
    assert await jobs.place("a") == 1
    await jobs.cancel("a")
    assert await following == [Failed(reason="cancelled")]


async def test_the_first_call_after_an_unnoticed_restart_succeeds(server, jobs):
    await asyncio.gather(*(jobs.status() for _ in range(CONNECTIONS)))
    server.kill()
    server.start()
    assert await jobs.submit("a", POEM)
