"""The outbox and a real python-telegram-bot, against the strict stand-in."""

import asyncio
from functools import partial

import pytest
from telegram import Bot
from telegram.request import HTTPXRequest

from bot import limits
from bot.domain.place import Place, Slot
from bot.domain.records import Preferences
from bot.domain.turn import Person, Turn
from bot.i18n import SIMPLIFIED, Texts
from bot.limits import Rates
from bot.outbox import chat_queue
from bot.outbox.outbox import Outbox
from bot.outbox.rates import ChatRate, Priority
from bot.runtime.connections import open_redis
from bot.storage.store import Store
from bot.views.view import View
from tests import standin
from tests.services import RedisServer
from tests.worker.helpers import eventually

FAST = Rates(1000, 10_000, 10_000)


@pytest.fixture
def telegram(monkeypatch):
    monkeypatch.setenv("PTB_TIMEDELTA", "1")
    with standin.StandIn(rates=None) as telegram:
        yield telegram


@pytest.fixture(scope="module")
def server():
    with RedisServer() as server:
        yield server


@pytest.fixture
async def store(server):
    async with open_redis(server.url) as redis:
        await redis.flushall()
        yield Store(redis, "test")


@pytest.fixture
async def open_outbox(telegram, store):
    outboxes = []

    def open_outbox(rates=FAST):
        outboxes.append(Outbox(bot, store, rates))
        return outboxes[-1]

    request = HTTPXRequest(32, read_timeout=3, pool_timeout=30, httpx_kwargs={"trust_env": False})
    async with Bot(telegram.token, f"{telegram.url}/bot", request=request) as bot:
        yield open_outbox
        for outbox in outboxes:
            await outbox.close(grace=0)


def turn_in(place, person=1, message=None):
    texts = Texts(SIMPLIFIED)
    return Turn(place, Person(person, "甲", SIMPLIFIED), Preferences(), texts, message=message)


def texts(seat):
    return [message.text for message in seat.bot_messages]


def test_progress_leaves_room_for_a_finished_poem():
    rate = ChatRate(Rates(), is_group=False)
    rate.note_call(100)
    assert (rate.next_time(Priority.PROGRESS), rate.next_time(Priority.RESULT)) == (101, 0)
    rate.note_call(101)
    rate.note_call(101.2)
    assert (rate.next_time(Priority.PROGRESS), rate.next_time(Priority.RESULT)) == (104, 0)
    rate.note_call(101.5)
    assert rate.next_time(Priority.RESULT) == 104


def test_a_group_gets_twenty_a_minute_and_answers_fifteen():
    rate = ChatRate(Rates(), is_group=True)
    for second in range(100, 120):
        assert rate.next_time(Priority.RESULT) <= second
        assert (rate.next_time(Priority.ANSWER) <= second) == (second < 115)
        rate.note_call(second)
    assert rate.next_time(Priority.RESULT) == 160


@pytest.mark.parametrize(("burst", "longest"), [(1, 6), (10, 9)])
def test_counts_are_spread_over_the_minute_and_leave_room_for_proposals(burst, longest):
    rate, now = ChatRate(Rates(), is_group=True), burst
    for second in range(1, burst + 1):
        rate.note_call(second)
    for _ in range(40):
        earlier, now = now, rate.next_time(Priority.PROGRESS)
        assert 6 <= round(now - earlier, 6) <= longest
        rate.note_call(now)
        assert rate.next_time(Priority.RESULT) <= now


async def test_an_answer_that_the_rate_holds_shows_as_typing(telegram, open_outbox):
    outbox, member = open_outbox(Rates(1000, 2, 1000)), telegram.group().join()
    for text in "一二三":
        outbox.send(Place(chat=member.id), View(text))
    await asyncio.to_thread(telegram.wait_until, lambda: member.action)
    assert (texts(member), outbox.delay_in(member.id) > 30) == (["一", "二"], True)


@pytest.mark.parametrize("method", ["sendMessage", "editMessageText"])
@pytest.mark.parametrize("applied", [True, False])
async def test_a_post_comes_once_though_a_call_is_cut_off(telegram, open_outbox, method, applied):
    outbox, chat, kept = open_outbox(), telegram.private_chat(), []
    telegram.cut(method, applied=applied)

    async def keep(slot):
        kept.append(slot.id)

    assert await outbox.show_once(Slot(Place(chat=chat.id)), View("…"), View("诗"), keep)
    assert await outbox.show_once(Slot(Place(chat=chat.id), *kept), View("…"), View("诗"), keep)
    assert texts(chat) == ["…"] * (applied and method == "sendMessage") + ["诗"]


async def test_a_flood_stays_within_telegrams_rates(telegram, open_outbox):
    telegram.set_rates(standin.Rates())
    outbox, chats = open_outbox(Rates()), [telegram.private_chat() for _ in range(60)]
    sends = [outbox.send(Place(chat=chats[0].id), View(str(n))) for n in range(7)]
    sends += [outbox.send(Place(chat=chat.id), View("诗")) for chat in chats[1:]]
    assert all(await asyncio.gather(*sends))
    assert texts(chats[0]) == list("0123456")
    assert telegram.refused() == []


async def test_no_poem_queues_behind_a_crowds_progress(telegram, open_outbox):
    outbox, chats = (
        open_outbox(Rates(total_per_second=4)),
        [telegram.private_chat() for _ in range(30)],
    )
    for chat in chats[1:]:
        outbox.show(Slot(Place(chat=chat.id)), View("正在写"), Priority.PROGRESS)
    assert await outbox.send(Place(chat=chats[0].id), View("诗"))
    assert chats[0].id in [call.chat_id for call in telegram.calls("sendMessage")[:10]]


async def test_waiting_edits_become_one(telegram, open_outbox):
    outbox, chat = open_outbox(), telegram.private_chat()
    slot = Slot(Place(chat=chat.id))
    await outbox.show(slot, View("0"))
    await asyncio.gather(*(outbox.show(Slot(slot.place, slot.id), View(str(n))) for n in range(50)))
    assert await outbox.show(slot, View("49"))
    assert chat.bot_messages[0].versions == ("0", "49")


async def test_a_view_that_comes_during_the_send_edits_that_message(telegram, open_outbox):
    outbox, chat = open_outbox(), telegram.private_chat()
    slot, hang = Slot(Place(chat=chat.id)), telegram.hang("sendMessage", seconds=0.3)
    outbox.show(slot, View("正在写"), Priority.PROGRESS)
    await asyncio.to_thread(telegram.wait_until, lambda: hang.hits)
    assert await outbox.show(slot, View("诗"))
    assert texts(chat) == ["诗"]


async def test_a_429_is_waited_out_in_that_chat_alone(telegram, open_outbox):
    outbox = open_outbox()
    long, brief, other = (telegram.private_chat() for _ in range(3))
    telegram.fail("sendMessage", 429, chat=long, retry_after=3600)
    telegram.fail("sendMessage", 429, chat=brief, retry_after=1)
    outbox.send(Place(chat=long.id), View("诗"))
    assert await outbox.send(Place(chat=brief.id), View("诗"))
    assert await outbox.send(Place(chat=other.id), View("诗"))
    refused, repeated = telegram.calls("sendMessage", brief)
    assert repeated.time >= refused.time + 1
    assert len(telegram.calls("sendMessage", long)) == 1


@pytest.mark.parametrize(("status", "arrives"), [(403, False), (400, False), (502, True)])
async def test_only_what_may_pass_is_tried_again(telegram, open_outbox, status, arrives):
    outbox, chat = open_outbox(), telegram.private_chat()
    telegram.fail("sendMessage", status)
    assert await outbox.send(Place(chat=chat.id), View("一")) is arrives
    assert await outbox.send(Place(chat=chat.id), View("二"))
    assert texts(chat) == ["一"] * arrives + ["二"]


async def test_errors_are_given_up_on_but_an_outage_is_not(telegram, open_outbox, monkeypatch):
    pauses = []
    monkeypatch.setattr(chat_queue, "MAX_FAILURES", 2)
    monkeypatch.setattr(
        chat_queue, "pause_after", lambda _error, count: pauses.append(count) or 0.01
    )
    outbox, chat = open_outbox(), telegram.private_chat()
    telegram.fail("sendMessage", 502, times=3)
    assert not await outbox.send(Place(chat=chat.id), View("一"))
    with telegram.unreachable():
        sent = outbox.send(Place(chat=chat.id), View("二"))
        await eventually(lambda: asyncio.sleep(0, 5 in pauses))
        telegram.fail("sendMessage", 502)
    assert await sent
    assert texts(chat) == ["二"]


@pytest.mark.parametrize("end", ["timeout", "cut", 504])
async def test_a_send_whose_fate_is_unknown_is_not_posted_twice(telegram, open_outbox, end):
    chat = telegram.private_chat()
    faults = {
        "timeout": telegram.hang,
        "cut": telegram.cut,
        504: partial(telegram.fail, status=504),
    }
    faults[end]("sendMessage", applied=True)
    assert not await open_outbox().send(Place(chat=chat.id), View("诗"))
    assert texts(chat) == ["诗"]


async def test_an_edit_whose_fate_is_unknown_is_repeated(telegram, open_outbox):
    outbox, chat = open_outbox(), telegram.private_chat()
    await outbox.show(slot := Slot(Place(chat=chat.id)), View("正在写"))
    telegram.cut("editMessageText", applied=False)
    assert await outbox.show(slot, View("诗"))
    assert texts(chat) == ["诗"]


async def test_a_call_that_has_gone_out_is_heard_at_a_stop_and_no_other_goes(telegram, open_outbox):
    outbox, chat = open_outbox(), telegram.private_chat()
    hang, slot = telegram.hang("sendMessage", seconds=1.5), Slot(Place(chat=chat.id))
    outbox.show(slot, View("一"))
    outbox.send(slot.place, View("二"))
    await asyncio.to_thread(telegram.wait_until, lambda: hang.hits)
    await outbox.close(grace=1)
    assert [(message.id, message.text) for message in chat.bot_messages] == [(slot.id, "一")]


async def test_a_deleted_message_is_sent_again_but_not_for_progress(telegram, open_outbox):
    outbox, chat = open_outbox(), telegram.private_chat()
    slot = Slot(Place(chat=chat.id))
    await outbox.show(slot, View("正在写"))
    chat.delete(chat.bot_messages[0])
    assert not await outbox.show(slot, View("第一行"), Priority.PROGRESS)
    assert await outbox.show(slot, View("诗"))
    assert texts(chat) == ["诗"]


async def test_a_message_and_the_data_follow_a_group_to_its_supergroup(
    telegram, open_outbox, store
):
    member = telegram.group(kind="group").join()
    old = member.id
    await store.chat(old).set_preferences(Preferences(language="en"))
    member.migrate()
    assert await open_outbox().send(Place(chat=old), View("诗"))
    assert texts(member) == ["诗"]
    assert (await store.chat(member.id).preferences()).language == "en"


async def test_answers_past_a_members_share_become_one_notice(telegram, open_outbox):
    outbox, member = open_outbox(Rates(1000, 20, 1000)), telegram.group().join()
    place, asked = Place(chat=member.id), member.send("船来了").id
    sent = [await outbox.reply(turn_in(place, who, asked), "太长") for who in (*[1] * 8, 2)]
    *answers, notice, others = texts(member)
    assert (sent, answers, others) == ([True] * 7 + [False, True], ["太长"] * 6, "太长")
    assert "过一分钟" in notice


async def test_a_tag_is_known_to_a_reply_that_overtakes_the_send(telegram, open_outbox):
    outbox, member = open_outbox(), telegram.group().join()
    telegram.hang("sendMessage", seconds=0.5, applied=True)
    outbox.send(Place(chat=member.id), View("第几行？", tag=("line", "7")))
    [question] = await asyncio.to_thread(telegram.wait_until, lambda: member.bot_messages)
    assert await outbox.tag_of(Place(chat=member.id), question.id) == ("line", "7")
    assert await outbox.tag_of(Place(chat=member.id), question.id + 1) == ()


async def test_a_chats_queue_is_bounded(telegram, open_outbox, monkeypatch):
    monkeypatch.setattr(limits, "OUTBOX_PER_CHAT", 2)
    outbox, place = open_outbox(), Place(chat=telegram.private_chat().id)
    sent = await asyncio.gather(*(outbox.reply(turn_in(place), "诗") for _ in range(3)))
    assert sent == [True, True, False]


async def test_a_poem_goes_ahead_of_a_full_queue(telegram, open_outbox, monkeypatch):
    monkeypatch.setattr(limits, "OUTBOX_PER_CHAT", 2)
    outbox, member = open_outbox(), telegram.group().join()
    answers = [outbox.reply(turn_in(Place(chat=member.id)), text) for text in "一二三"]
    await asyncio.gather(*answers, outbox.send(Place(chat=member.id), View("诗")))
    assert texts(member) == ["诗", "一", "二"]


async def test_other_calls_take_their_turn(telegram, open_outbox):
    outbox, member = open_outbox(), telegram.group().join()
    place = Place(chat=member.id)
    outbox.send(place, View("诗"))
    assert await outbox.send(place, lambda bot, at: bot.send_poll(at.chat, "哪首？", ["甲", "乙"]))
    assert [bool(message.poll) for message in member.bot_messages] == [False, True]
