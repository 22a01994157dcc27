import pytest

from bot.connections import open_redis
from bot.gate.floods import Tally
from bot.gate.quotas import Quotas, cost
from bot.place import Place
from bot.storage.store import Store
from lingxi_core import Request
from tests.services import RedisServer

GROUP = Place(chat=-1)


@pytest.fixture
async def store():
    with RedisServer() as server:
        async with open_redis(server.url) as redis:
            yield Store(redis, "test")


def test_costs_follow_the_work():
    options = ({}, {"task": "lines"}, {"task": "search"}, {"task": "search", "budget": 10_000})
    assert [cost([Request(title="渡口", **each)]) for each in options] == [1, 2, 5, 10]
    assert cost([Request(title="渡口")] * 6) == 6


async def test_a_refusal_spends_nothing_and_says_when_to_come_back(store):
    quotas = Quotas(store, per_user=2, per_group=3)
    assert await quotas.spend(1, GROUP, 2) == 0
    assert 0 < await quotas.spend(1, GROUP, 1) <= 30
    assert 0 < await quotas.spend(2, GROUP, 2) <= 20
    assert await quotas.spend(2, GROUP, 1) == 0
    assert await quotas.spend(2, Place(chat=2), 1) == 0
    assert all([0 < await store.redis.ttl(key) <= 60 async for key in store.redis.scan_iter()])


async def test_what_costs_more_than_an_allowance_takes_all_of_it(store):
    quotas = Quotas(store, per_user=1, per_group=1)
    assert [bool(await quotas.spend(1, GROUP, poems)) for poems in (5, 1)] == [False, True]


def test_a_tally_starts_over_each_minute():
    tally = Tally(iter([0, 1, 2, 59, 60]).__next__)
    assert [tally.add(key) for key in "abaa"] == [1, 1, 2, 1]
