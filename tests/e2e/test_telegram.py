"""Telegram's odder ways: media rights, reply boxes, threads, hidden admins and upgrades."""

import pytest

from tests.e2e.games import NO_HURRY, board_with, bot_apart, command, members, result, start
from tests.e2e.stack import UNHURRIED, is_poem, press_for_poem, verses
from tests.services import wait_until
from tests.standin import StandIn


@pytest.fixture(scope="module")
def shared(redis, worker):
    with bot_apart(redis, StandIn(rates=None), **UNHURRIED) as stack:
        yield stack


def poem_in(seat):
    command(seat, "/poem 渡口 lines=2")
    return seat.wait_for(is_poem)


def test_where_media_is_forbidden_words_come_instead(shared):
    (member,) = members(shared[0], 1, media=False)
    poem = poem_in(member)
    member.press(poem, "卡片")
    assert verses(poem)[0] in member.wait_for("不能发图片").text
    command(member, "/submit 船还没有来\n雾已经散了")
    command(member, "/anthology")
    assert "船还没有来" in member.wait_for("不能发文件").text
    command(member, "/lattice 渡口 lines=2 budget=100")
    assert "不能发图片" in member.wait_for(lambda message: message.button("就要这首")).text


def test_a_question_after_a_press_opens_the_pressers_reply_box_alone(telegram):
    presser, other = members(telegram)
    command(other, "/lines")
    presser.press(other.wait_for("行数"), "自己输入")
    question = presser.wait_for(lambda message: message.prompt)
    assert (presser.has_reply_box(question), other.has_reply_box(question)) == (True, False)
    presser.reply(question, "6")
    presser.wait_for("行数：6")


def test_a_game_under_a_channels_post_stays_there(telegram):
    (member,) = members(telegram, 1)
    host = member.under(member.group.channel_post())
    board = start(host, f"/relay 渡口 lines=2 {NO_HURRY}")
    host.reply(board, "船还没有来")
    result(host)
    assert [message.id for message in member.bot_messages] == [m.id for m in host.bot_messages]


@pytest.mark.parametrize("status", [429, 502])
def test_a_failed_lookup_fails_no_button_and_shows_no_name(telegram, status):
    admin = telegram.group().join("真名", anonymous=True)
    poem, board = poem_in(admin), start(admin, f"/relay 渡口 {NO_HURRY}")
    telegram.fail("getChatMember", status, times=100)
    assert press_for_poem(admin, poem, "再来").id != poem.id
    admin.press(board, "提示")
    admin.press(board_with(admin, "1. "), "1")
    board_with(admin, "(2/12)")
    assert not any("真名" in text for message in admin.bot_messages for text in message.versions)


def test_an_admin_whom_the_bot_cannot_see_stays_unnamed_and_finishes_their_game(telegram):
    admin = telegram.group().join("真名", anonymous=True)
    admin.press(start(admin, f"/relay 渡口 {NO_HURRY}"), "提示")
    admin.press(board_with(admin, "1. "), "1")
    board = board_with(admin, "(2/12)")
    assert "发起人" in admin.group.join("路人").press(board, "收笔").text
    admin.press(board, "收笔")
    assert "真名" not in result(admin).text


def test_a_channels_reader_is_not_taken_for_an_anonymous_admin(telegram):
    admin = telegram.group().join(anonymous=True)
    post, reader = admin.group.channel_post(), admin.group.join("读者")
    reader.set_status("left")
    board = start(admin.under(post), f"/relay 渡口 {NO_HURRY}")
    assert "发起人" in reader.press(board, "收笔").text


@pytest.mark.parametrize("order", [("join", "from", "to"), ("to", "from", "join")])
def test_after_an_upgrade_old_buttons_work_and_nobody_is_greeted(telegram, order):
    (member,) = members(telegram, 1, kind="group")
    poem, old = poem_in(member), telegram.world.chats[member.id]
    member.migrate(order)
    # The greeting of a group that the bot joins meanwhile shows when one would have come.
    (newcomer,) = members(telegram, 1)
    for status in ("kicked", "member"):
        newcomer.set_bot_status(status)
    newcomer.wait_for("大家好")
    assert member.bot_messages == []
    press = {"from": member.user, "chat_instance": "1", "message": old.posts[poem.id].message}
    data = poem.button("再来")["callback_data"]
    telegram.run(telegram.world.ask, "callback_query", press | {"data": data})
    assert member.wait_for(is_poem, old=True).text.startswith("渡口")


def test_a_restricted_bot_that_is_no_member_has_left(shared, redis):
    (host,) = members(shared[0], 1)
    start(host, f"/relay 渡口 {NO_HURRY}\n船还没有来")
    host.set_bot_status("restricted", is_member=False)
    with redis.client() as client:
        anthology = f"lingxi:bot:1:{shared[0].namespace}:chat:{host.id}:anthology"
        assert "船还没有来" in wait_until(lambda: client.zrange(anthology, 0, 0), "its end")[0]


def test_the_screen_before_start_says_what_the_bot_is_for(telegram):
    chinese, english = telegram.private_chat(), telegram.private_chat(language="en")
    telegram.wait_until(lambda: english.short_description)
    assert "现代诗" in chinese.description
    assert "现代诗" in chinese.short_description
    assert "poem" in english.description
