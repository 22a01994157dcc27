"""Slow poems under Telegram's real rate limits, cancelling, and restarts.

The worker is paused to make a poem slow, so no test depends on this machine's speed.
"""

import signal
import time

import pytest

from tests.e2e.stack import BotProcess, ask, is_poem, paused, press_for_poem, title, verses
from tests.services import wait_until
from tests.standin import Rates, StandIn

DELIVERIES = f"lingxi:bot:1:{StandIn.bot_id}:deliveries"


@pytest.fixture(scope="module")
def strict(redis, worker):
    with (
        StandIn() as standin,
        BotProcess(REDIS_URL=redis.url, LINGXI_PLACEHOLDER_AFTER=0.2, **standin.env) as bot,
    ):
        yield standin, bot


@pytest.fixture
def shared(strict):
    return strict


def is_waiting(message):
    return message.button("取消")


def test_a_slow_poem_grows_in_one_message(telegram, worker, chat):
    with paused(worker):
        chat.send("渡口 lines=16")
        waiting = chat.wait_for(is_waiting)
        assert "排在第 1 位" in waiting.text or "不在线" in waiting.text
    # The worker runs in slices, so the poem is slow on a fast machine too.
    while not is_poem(poem := chat.refresh(waiting)) and len(poem.versions) < 3:
        with paused(worker):
            time.sleep(0.3)
        time.sleep(0.03)
    poem = chat.wait_for(is_poem)
    assert [message.id for message in chat.bot_messages] == [waiting.id]
    partial = [version.split("\n")[2:-1] for version in poem.versions[1:-1]]
    grown = [[line for line in lines if line] for lines in partial]
    assert any(grown)
    assert all(lines == verses(poem)[: len(lines)] for lines in grown)


def test_a_burst_is_answered_in_full_and_holds_up_no_other_chat(telegram, chat):
    held, titles = telegram.private_chat(), ["春", "夏", "秋", "冬", "山", "海"]
    telegram.fail("sendMessage", 429, chat=held, retry_after=3600)
    held.send("渡口 lines=2")
    for each in titles:
        chat.send(f"{each} lines=2")
    telegram.wait_until(lambda: sum(map(is_poem, chat.bot_messages)) == len(titles))
    assert sorted(map(title, chat.bot_messages)) == sorted(titles)
    assert held.bot_messages == []


def test_a_failed_progress_message_does_not_fail_the_poem(telegram, worker, chat):
    with paused(worker):
        fault = telegram.fail("sendMessage", 400, chat=chat)
        chat.send("渡口 lines=2")
        telegram.wait_until(lambda: fault.hits)
    assert title(chat.wait_for(is_poem)) == "渡口"


def test_an_anonymous_admin_cancels_their_own_poem(telegram, worker):
    admin = telegram.group().join(anonymous=True)
    with paused(worker):
        admin.send("/poem@lingxi_bot 渡口")
        waiting = admin.wait_for(is_waiting)
        admin.press(waiting, "取消")
        assert admin.wait_for("已取消").id == waiting.id


def test_cancelling_by_button_and_by_command(telegram, redis, worker, chat):
    group = telegram.group()
    owner, other = group.join("甲"), group.join("乙")
    with paused(worker):
        owner.send("/poem@lingxi_bot 渡口")
        waiting = owner.wait_for(is_waiting)
        assert "才能取消" in other.press(waiting, "取消").text
        owner.press(waiting, "取消")
        assert owner.wait_for("已取消").id == waiting.id

        chat.send("/alts 渡口")
        waiting = chat.wait_for(is_waiting)
        chat.send("/cancel")
        assert chat.wait_for("已取消").id == waiting.id


def test_a_search_shows_its_progress(chat):
    chat.send("/alts 渡口 lines=4")
    listed = chat.wait_for(lambda message: message.button("就要这首"))
    assert any("▱" in version for version in listed.versions)


def test_a_killed_bot_finishes_its_poem_and_its_old_buttons_work(shared, redis, worker, chat):
    telegram, bot = shared
    chat.send("/lines 2")
    earlier = ask(chat, "雪夜")
    with paused(worker), redis.client() as client:
        chat.send("渡口")
        waiting = chat.wait_for(is_waiting)
        noted = lambda: f'"message":{waiting.id},' in str(client.hvals(DELIVERIES))  # noqa: E731
        wait_until(noted, "the placeholder to be recorded")
        telegram.wait_until_fetched()
        bot.stop(signal.SIGKILL)
    # A new process cannot know what the old one spent, and would meet a 429.
    telegram.set_rates(Rates())
    bot.start()
    assert chat.wait_for(is_poem).id == waiting.id
    assert title(press_for_poem(chat, earlier, "再来")) == "雪夜"
    assert len(verses(ask(chat, "灯塔"))) == 2
    assert [title(poem) for poem in chat.bot_messages[1:]] == ["雪夜", "渡口", "雪夜", "灯塔"]
