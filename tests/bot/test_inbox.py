"""The inbox against a real Redis. Closing it without grace stands for a kill."""

import asyncio
from pathlib import Path
from unittest.mock import AsyncMock, Mock

import pytest

from bot import limits
from bot.domain.place import Place
from bot.domain.records import Delivery, Purpose
from bot.domain.turn import Declined, TryAgain
from bot.handlers.routes import Router
from bot.runtime.connections import open_redis
from bot.storage.refusals import Refusals
from bot.storage.retention import Retention
from bot.storage.store import Store
from bot.updates import inbox as inboxes
from bot.updates.inbox import Inbox
from tests.services import RedisServer
from tests.worker.helpers import eventually


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with RedisServer() as server:
        yield server


@pytest.fixture
async def store(server):
    async with open_redis(server.url) as redis:
        yield Store(redis, "test")


def update(id, chat=5):
    message = {"message_id": id, "date": 1, "chat": {"id": chat, "type": "private"}}
    message["dice"] = {"emoji": "🎲", "value": 1}
    return {"update_id": id, "message": message}


def inbox_of(store, handle, refusals=None, is_backed_up=lambda: False):
    refusals = refusals or Refusals(Path("data/answered"))
    return Inbox(None, store.updates, refusals, lambda _: True, handle, is_backed_up)


def routed(store, handler, answer=lambda: None):
    """An inbox with the real router, and the errors that it reports."""
    refusals, errors = Refusals(Path("data/answered")), []

    async def report(_update, error):
        errors.append(type(error))
        return answer()

    messages = Mock(on_private_other=handler)
    router = Router(
        messages, None, None, Mock(), Mock(report=report), refusals, Retention(store, 0)
    )
    return inbox_of(store, router.handle, refusals), errors


async def handled_after_restart(store, *posted):
    handled = []

    async def note(update, _key):
        handled.append((update.update_id, update.effective_chat.id))

    inbox = inbox_of(store, note)
    await inbox.resume()
    await inbox.take(posted)
    await inbox.close(grace=60)
    return handled


async def killed_during(store, step, *posted):
    reached = asyncio.Event()

    async def handle(_update, key):
        await step(key)
        reached.set()
        await asyncio.Event().wait()

    inbox = inbox_of(store, handle)
    await inbox.take(posted)
    await reached.wait()
    await inbox.close(grace=0)


async def test_unfinished_updates_are_handled_after_a_restart_in_order_and_once(store):
    inbox = inbox_of(store, lambda *_: asyncio.Event().wait())
    await inbox.take([update(id) for id in range(8, 12)])
    await inbox.close(grace=0)
    assert await handled_after_restart(store, update(11)) == [(id, 5) for id in range(8, 12)]
    assert await handled_after_restart(store, update(11)) == []


async def test_an_id_that_starts_over_is_a_new_update(store):
    await handled_after_restart(store, update(1))
    assert await handled_after_restart(store, update(1, chat=6)) == [(1, 6)]


async def test_an_update_that_became_a_delivery_is_not_handled_again(store):
    delivery = Delivery(
        id=1, purpose=Purpose.POEM, requests=(), place=Place(chat=5), owner=5, language="en"
    )

    await killed_during(store, lambda key: store.put_delivery(delivery, key), update(1))
    assert await handled_after_restart(store, update(1)) == []
    assert await store.deliveries() == [delivery]


async def test_a_refusal_that_was_not_sent_is_made_again(store):
    sending = asyncio.Event()

    async def never_sent():
        sending.set()
        await asyncio.Event().wait()

    inbox, _ = routed(store, AsyncMock(side_effect=Declined("No.")), never_sent)
    await inbox.take([update(1)])
    await sending.wait()
    await inbox.close(grace=0)
    assert await handled_after_restart(store) == [(1, 5)]


async def test_without_redis_an_update_is_handled_before_it_is_confirmed(server, store):
    handled = []

    async def note(update, _key):
        await asyncio.sleep(0.01)
        handled.append(update.update_id)

    server.kill()
    inbox = inbox_of(store, note)
    await inbox.take([update(1)])
    assert handled == [1]
    await inbox.take([update(1)])
    server.start()
    await eventually(lambda: store.redis.exists(store.keys.of("handled")))
    await inbox.close(grace=0)
    assert (handled, await handled_after_restart(store, update(1))) == ([1], [])


@pytest.mark.parametrize("error", [TryAgain("Busy."), ConnectionError()])
@pytest.mark.parametrize("redis_is_away", [False, True])
async def test_what_was_told_to_try_again_is_not_served_after_a_kill(
    server, store, error, redis_is_away, monkeypatch
):
    monkeypatch.setattr(inboxes, "UNSTORED_SECONDS", 0)
    if redis_is_away:
        server.kill()
    inbox, told = routed(store, AsyncMock(side_effect=error), asyncio.Future)
    await inbox.take([update(1), update(2)])
    await eventually(lambda: asyncio.sleep(0, len(told) == 2))
    await inbox.close(grace=0)
    if redis_is_away:
        server.start()

    inbox, told = routed(store, handler := AsyncMock())
    await inbox.resume()
    await inbox.take([update(1), update(2), update(3)])
    await inbox.close(grace=60)
    assert [call.args[0].id for call in handler.await_args_list] == [3]
    assert told == [TryAgain] * 2
    assert list(Path("data").iterdir()) == []


async def test_a_backlog_waits_at_telegram(store, monkeypatch):
    monkeypatch.setattr(limits, "UPDATES_IN_HAND", 2)
    free, backed_up = asyncio.Event(), [True]

    async def handle(*_):
        await free.wait()

    inbox = inbox_of(store, handle, is_backed_up=lambda: backed_up[0])
    for posted, release in (([1, 2], lambda: backed_up.insert(0, False)), ([3], free.set)):
        taking = asyncio.create_task(inbox.take(list(map(update, posted))))
        assert not (await asyncio.wait([taking], timeout=0.2))[0]
        release()
        await taking
    await inbox.close(grace=60)
