"""Channels, and messages that name the bot."""

import pytest

from tests.e2e.games import (
    admin_beside,
    ballot_in,
    command,
    hand_in,
    members,
    start,
    told,
    unhurried_bot,
    vote_for,
)
from tests.e2e.stack import answer_to, ask, is_poem, press_for_poem, title, verses


@pytest.fixture(scope="module")
def shared(redis, worker):
    with unhurried_bot(redis) as stack:
        yield stack


def test_a_channels_admins_command_the_bot_and_its_subscribers_cannot(telegram):
    channel = telegram.channel()
    owner, reader = channel.join(status="creator"), channel.join("读者")
    mute = channel.join("副手", status="administrator", can_post=False)
    owner.send("这首诗是 @lingxi_bot 写的")
    poem = ask(owner, "/poem 渡口 lines=2")
    for seat in (reader, mute):
        assert "只有频道管理员" in seat.press(poem, "再来").text
    assert "已收藏" in reader.press(poem, "收藏").text
    press_for_poem(owner, poem, "再来")
    assert title(ask(owner, "@lingxi_bot 写一首关于秋天的诗")) == "秋天"
    owner.reply(answer_to(owner, "/acrostic"), "平安")
    assert verses(owner.wait_for(is_poem))[0][0] == "平"
    assert "群里" in answer_to(owner, "/relay 渡口").text
    assert "/relay" not in answer_to(owner, "/help").text
    assert sum(map(is_poem, owner.bot_messages)) == 4
    assert [message.reply_to for message in owner.bot_messages] == [None] * 7


def test_only_an_admin_of_both_links_them(shared):
    telegram, _bot = shared
    channel = telegram.channel(username="shikan_one")
    (member,) = members(telegram, 1)
    here, both, mute = (admin_beside(member, status="administrator") for _ in range(3))
    channel.join(member, status="creator")
    channel.join(here)
    channel.join(both, status="administrator")
    channel.join(mute, status="administrator", can_post=False)
    told(member, "/link @shikan_one", "这要由管理员来")
    for seat in (here, mute):
        told(seat, "/link @shikan_one", "既是本群管理员")
    told(both, "/link @no_such_channel", "核对名字")
    told(member, "/link", "先把我设为频道管理员")
    panel = told(both, "/link https://t.me/shikan_one", "将发表在「诗刊」")
    assert "既是本群管理员" in here.press(panel, "每日").text
    told(member, "/unlink", "这要由管理员来")


def test_an_anonymous_admin_links_by_a_press_and_the_channel_can_end_it(telegram):
    host, guest = members(telegram)
    hidden = admin_beside(host, "真名", anonymous=True)
    hidden.set_bot_status("administrator")
    owner = telegram.channel().join(hidden, status="creator")
    question = told(hidden, answer_to(owner, "/link").styled("code")[0])
    assert "管理员" in guest.press(question, "关联").text
    hidden.press(question, "关联")
    hidden.wait_for("将发表在")

    # A member's contest is not published, nor one after the link has ended.
    for leader, poem in (
        (host, "好货不贵\n私信我下单"),
        (hidden, "船还没有来\n雾已经散了"),
        (hidden, "井还在原处\n只是照不见我"),
    ):
        hand_in(guest, start(leader, "/contest 渡口 time=1h"), poem)
        command(leader, "/done")
        vote_for(host, ballot_in(host), poem)
        command(leader, "/done")
        host.wait_for(f"夺魁！\n\n{poem}")
        if "船" in poem:
            owner.wait_for(poem, old=True)
            assert "已解除" in answer_to(owner, "/unlink").text
    told(host, "/link", "先把我设为")
    assert sum("夺魁！" in message.text for message in owner.bot_messages) == 1


def test_a_mention_is_answered_in_a_caption_and_in_private(telegram, chat):
    member = telegram.group().join(status="creator")
    member.set_bot_status("administrator")
    member.send_photo("＠Lingxi_Bot，写一首关于晚霞的诗")
    assert title(member.wait_for(is_poem)) == "晚霞"
    assert title(ask(member, "@lingxi_bot /poem 灯塔 lines=2")) == "灯塔"
    assert title(ask(chat, "@lingxi_bot 渡口 lines=2")) == "渡口"


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("@lingxi_bot 帮我写一首关于秋天的诗", "秋天\n\n"),
        ("@lingxi_bot", "我会写诗"),
        ("@lingxi_bot 渡口 q=5", "0 到 1"),
    ],
)
def test_a_mention_is_answered_in_a_chat_that_the_bot_is_not_in(telegram, text, answer):
    member = telegram.group(with_bot=False).join()
    member.summon(text)
    member.wait_for(answer)


def test_a_mention_that_comes_both_ways_is_answered_once(telegram):
    member = telegram.group().join()
    member.summon("@lingxi_bot 渡口 lines=2", also_as_message=True)
    member.wait_for(is_poem)
    member.summon("@lingxi_bot 雪夜 lines=8")
    member.wait_for("雪夜")
    assert list(map(title, member.bot_messages)) == ["渡口", "雪夜"]
