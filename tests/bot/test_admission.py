import asyncio
from unittest.mock import MagicMock

import pytest
from telegram import Update

from bot.delivery.orders import cost
from bot.delivery.slots import JobSlots
from bot.domain.place import Place
from bot.runtime.connections import open_redis
from bot.runtime.counter import MinuteCounter
from bot.settings import BotSettings
from bot.storage.quotas import Quotas
from bot.storage.store import Store
from bot.updates.admission import Admission
from lingxi_core import Request
from lingxi_core.model.card import Card
from tests.bot.parts import COMMANDS, ROUTES
from tests.services import RedisServer

GROUP = Place(chat=-1)


@pytest.fixture
async def store():
    with RedisServer() as server:
        async with open_redis(server.url) as redis:
            yield Store(redis, "test")


@pytest.mark.parametrize(
    ("options", "poems"),
    [
        ({}, 1),
        ({"drafts": 1, "lines": 2}, 1),
        ({"task": "lines", "given": ["船还没有来"]}, 1),
        ({"lines": 32}, 6),
        ({"lines": 32, "drafts": 32, "guidance": 1}, 19),
        ({"length": 28, "lines": 4}, 4),
        ({"task": "search"}, 5),
        ({"task": "search", "budget": 10_000}, 29),
    ],
)
def test_costs_follow_the_work(options, poems):
    requests = [Request(title="渡口", **options)]
    assert (cost(requests, Card.of()), cost(requests * 6, Card.of())) == (poems, 6 * poems)


async def test_a_clock_that_is_set_back_keeps_nobody_waiting(store):
    await store.redis.set(store.keys.of("quota", 1), 1, ex=3600 + 30)
    quotas = Quotas(store, per_user=2, per_group=3, group_rate=20)
    assert [bool(await quotas.spend(1, Place(chat=1), 1)) for _ in range(3)] == [False, False, True]


async def test_heavy_users_get_one_job_each_and_a_newcomer_gets_in_at_once():
    slots, running, done = JobSlots(), [], asyncio.Event()

    async def job(person):
        async with slots.slot(person):
            running.append(person)
            await done.wait()

    jobs = [asyncio.create_task(job(person)) for person in [1, 2, 3] * 6 + [4]]
    await asyncio.sleep(0)
    assert running == [1, 2, 3, 4]
    jobs.pop(5).cancel()
    done.set()
    await asyncio.gather(*jobs)
    assert len(running) == 18


async def test_a_refusal_spends_nothing_and_says_when_to_come_back(store):
    quotas = Quotas(store, per_user=2, per_group=3, group_rate=20)
    assert await quotas.spend(1, GROUP, 2) == 0
    assert 0 < await quotas.spend(1, GROUP, 1) <= 30
    assert 0 < await quotas.spend(2, GROUP, 2) <= 20
    assert await quotas.spend(2, GROUP, 1) == 0
    assert await quotas.spend(2, Place(chat=2), 1) == 0
    assert all([0 < await store.redis.ttl(key) <= 60 async for key in store.redis.scan_iter()])


async def test_what_costs_more_than_an_allowance_takes_all_of_it(store):
    quotas = Quotas(store, per_user=1, per_group=1, group_rate=20)
    assert [bool(await quotas.spend(1, GROUP, poems)) for poems in (5, 1)] == [False, True]


async def test_a_group_is_promised_no_more_poems_than_it_can_be_sent(store):
    quotas = Quotas(store, per_user=30, per_group=60, group_rate=20)
    granted = [
        sum([not await quotas.spend(member, GROUP, 1, is_sent=True) for _ in range(6)])
        for member in (1, 2, 3)
    ]
    assert granted == [4, 4, 0]
    assert await quotas.spend(1, GROUP, 2) == 0
    assert not any([await quotas.spend(1, Place(chat=1), 1, is_sent=True) for _ in range(9)])


def hears(admission, member, text, id=1):
    user = {"id": member, "is_bot": False, "first_name": "甲"}
    message = {"message_id": id, "date": 1, "from": user, "text": text}
    fields = {"update_id": id, "message": message | {"chat": {"id": GROUP.chat, "type": "group"}}}
    return admission.lets_in(Update.de_json(fields))


def test_a_members_commands_are_limited_but_not_their_moves():
    settings, bans = BotSettings.model_construct(), MagicMock(ids=set())
    admission = Admission(settings, "lingxi_bot", bans, MagicMock(), None, COMMANDS, ROUTES, {})
    assert sum(hears(admission, 1, "/help") for _ in range(40)) == 6
    assert all(
        hears(admission, 1, text) for text in ("船来了", "/line 船来了", "/done", "/help@other")
    )
    assert hears(admission, 2, "/help")


def test_a_tally_starts_over_each_minute():
    tally = MinuteCounter(iter([0, 1, 2, 59, 60]).__next__)
    assert [tally.add(key) for key in "abaa"] == [1, 1, 2, 1]


@pytest.mark.parametrize(
    ("kind", "chat"), [("channel_post", "channel"), ("guest_message", "group")]
)
def test_bans_and_the_allow_list_hold_in_channels_and_for_guests(kind, chat):
    def lets_in(allowed=(), banned=()):
        settings = BotSettings.model_construct(lingxi_allowed=frozenset(allowed))
        bans = MagicMock(ids=set(banned))
        admission = Admission(settings, "lingxi_bot", bans, MagicMock(), None, COMMANDS, ROUTES, {})
        where = {"id": -5, "type": chat}
        message = {"message_id": 1, "date": 1, "chat": where, "sender_chat": where, "text": "/poem"}
        return admission.lets_in(Update.de_json({"update_id": 1, kind: message}))

    assert [lets_in(), lets_in([-5]), lets_in([1]), lets_in(banned=[-5])] == [
        True,
        True,
        False,
        False,
    ]
