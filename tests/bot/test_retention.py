import asyncio
import time

import pytest
from redis.asyncio import Redis

from bot.domain.club import Rhythm, Schedule
from bot.domain.records import Preferences
from bot.runtime.background import cancel
from bot.storage import retention as module
from bot.storage.retention import Retention
from bot.storage.store import Store
from tests.bot.samples import stored
from tests.e2e.stack import UNHURRIED, BotProcess, after_press, answer_to
from tests.services import RedisServer, wait_until
from tests.standin import StandIn

DAY = 24 * 60
PERSON, GROUP = 10, -3


@pytest.fixture(scope="module")
def server():
    with RedisServer() as server:
        yield server


@pytest.fixture
async def store(server):
    async with Redis.from_url(server.url, decode_responses=True) as redis:
        await redis.flushall()
        store = Store(redis, "7")
        for chat in (PERSON, GROUP):
            await store.chat(chat).set_preferences(Preferences(language="en"))
            await store.chat(chat).add(stored(owner=PERSON))
        await store.user(PERSON).set_writes_traditional(True)
        yield store


async def pass_minutes(store, minutes):
    """Returns the chats that are left."""
    now = await store.redis.incrby(store.keys.of("retention", "minutes"), minutes)
    await Retention(store, days=1).sweep(now)
    return {chat for chat in (PERSON, GROUP) if await store.chat(chat).poems.size()}


async def test_idle_chats_go_after_their_full_time_and_saved_poems_stay(store):
    await store.save(PERSON, stored(owner=PERSON))
    assert await pass_minutes(store, 100 * DAY) == {PERSON, GROUP}
    assert await pass_minutes(store, DAY) == {PERSON, GROUP}
    assert await pass_minutes(store, 1) == set()
    left = {key.removeprefix("lingxi:bot:1:7:") for key in await store.redis.keys()}
    assert left == {"user:10:saved", "user:10:chats", "retention:minutes"}
    assert await store.user(PERSON).chats() == [GROUP]


async def test_use_or_a_game_in_play_keeps_a_chat(store):
    await pass_minutes(store, 0)
    await pass_minutes(store, DAY)
    await store.redis.hset(store.keys.of("sessions"), "1", f'{{"place": {{"chat": {GROUP}}}}}')
    async with Retention(store, days=1).using(PERSON):
        assert await pass_minutes(store, DAY) == {PERSON, GROUP}
    assert await pass_minutes(store, DAY + 1) == {GROUP}


async def test_turning_it_off_erases_nothing_and_starts_the_count_anew(store):
    before = set(await store.redis.keys())
    await pass_minutes(store, 0)
    await pass_minutes(store, DAY)
    off = Retention(store, days=0)
    await off.run()
    async with off.using(PERSON):
        assert {key: await store.redis.ttl(key) for key in await store.redis.keys()} == (
            dict.fromkeys(before, -1)
        )
    assert await pass_minutes(store, DAY + 1) == {PERSON, GROUP}


@pytest.mark.slow
async def test_it_sweeps_by_its_own_minutes_whatever_the_clock_says(store, server, monkeypatch):
    monkeypatch.setattr(module, "MINUTE", 0)
    await pass_minutes(store, 0)
    later = time.time() + 10**9
    monkeypatch.setattr(time, "time", lambda: later)
    assert await pass_minutes(store, DAY) == {PERSON, GROUP}
    running = asyncio.create_task(Retention(store, days=1).run())
    with server.client() as client:
        assert await asyncio.to_thread(wait_until, lambda: not client.keys("*:chat:*"))
    await cancel(running)


@pytest.mark.slow
def test_the_bot_notes_a_chat_and_forget_leaves_no_trace_of_it(server):
    settings = {"REDIS_URL": server.url, "LINGXI_RETENTION_DAYS": 1, **UNHURRIED}
    with (
        StandIn(rates=None) as telegram,
        BotProcess(**settings, **telegram.env),
        server.client() as client,
    ):
        client.flushall()
        chat = telegram.private_chat()
        answer_to(chat, "/q 0.65")
        wait_until(lambda: client.keys("*:retention:active"))
        question = answer_to(chat, "/forget")
        after_press(chat, question, question.keyboard[0][0]["text"])
        assert not client.keys("*:retention:active")


async def test_a_running_schedule_keeps_its_chat(store):
    schedule = Schedule(at="08:00", since=0, set_by=PERSON, language="en")
    await store.chat(GROUP).change_club(lambda club: club.with_schedule(Rhythm.DAILY, schedule))
    await pass_minutes(store, 0)
    assert await pass_minutes(store, 2 * DAY) == {GROUP}
