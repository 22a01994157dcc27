"""The three games, and a group's own settings and poems."""

import io
import re

import pytest
from PIL import Image

from bot import limits
from lingxi_core.text.rhyme import sound_class
from tests.e2e.games import (
    FERRY,
    NO_HURRY,
    STONE,
    admin_beside,
    anthology,
    ballot,
    ballot_in,
    board_with,
    candidates,
    command,
    hand_in,
    is_board,
    members,
    reply_to,
    result,
    signed_lines,
    start,
    stored_sessions,
    told,
    unhurried_bot,
    vote_for,
)
from tests.e2e.stack import after_press, answer_to, ask, footer, paused
from tests.services import wait_until


@pytest.fixture(scope="module")
def shared(redis, worker):
    with unhurried_bot(redis) as stack:
        yield stack


# Relay


def test_a_relay_keeps_the_rhyme_and_credits_every_line(telegram, redis):
    host, guest = members(telegram)
    board = start(host, "/relay 渡口 lines=4")
    guest.reply(board, "河面上落满月光")
    board_with(host, "(2/4)")
    command(host, "/line 船还没有来")
    poem = result(host)
    lines, authors = zip(*signed_lines(poem), strict=True)
    assert authors == ("乙", "灵犀", "甲", "灵犀")
    assert lines[::2] == ("河面上落满月光", "船还没有来")
    assert [sound_class(line) for line in lines[1::2]] == ["唐", "唐"]
    assert [message.id for message in host.bot_messages] == [board.id, poem.id]
    assert host.refresh(board).labels == []
    wait_until(lambda: not stored_sessions(redis, telegram, host), "the session to be dropped")

    guest.press(poem, "收藏")
    private = telegram.private_chat(guest)
    saved = after_press(private, answer_to(private, "/saved"), "1")
    assert signed_lines(saved) == signed_lines(poem)
    guest.press(poem, "卡片")
    assert Image.open(io.BytesIO(guest.wait_for(lambda m: m.photo).photo)).width == 1080
    assert "河面上落满月光 — 乙" in anthology(host)


def test_a_hint_can_be_taken_and_a_line_taken_back(telegram):
    host, guest, other = members(telegram, 3)
    guest.press(start(host, "/relay 渡口"), "提示")
    hints = board_with(guest, "挑一句")
    assert len(set(candidates(hints))) == 3
    guest.press(hints, "2")
    board = board_with(guest, "(2/12)")
    assert signed_lines(board)[0] == (candidates(hints)[1], "乙（选自提示）")
    assert "慢了一步" in other.press(hints, "1").text
    assert "只有作者" in other.press(board, "撤回").text
    guest.press(board, "撤回")
    assert signed_lines(board_with(guest, "(0/12)")) == []


def test_a_relay_in_a_private_chat_takes_plain_text(chat):
    answer_to(chat, "/session")
    chat.send("渡口")
    chat.wait_for(is_board)
    chat.send("风从對岸吹來這裡")
    board_with(chat, "(2/12)")
    chat.send("/done")
    assert signed_lines(result(chat))[0] == ("风从對岸吹來這裡", "读者")
    assert "要在群里" in answer_to(chat, "/vote 渡口").text
    assert ask(chat, "雪夜 lines=2").text.startswith("雪夜")


def test_a_line_that_reads_like_cancel_is_a_line(chat):
    start(chat, "/relay 渡口")
    chat.send("算了。")
    assert signed_lines(board_with(chat, "(2/12)"))[0][0] == "算了。"
    chat.send("/cancel")
    chat.wait_for("取消了")


def test_a_line_that_cannot_be_used_is_explained(telegram):
    host, _guest = members(telegram)
    board = start(host, "/relay 渡口")
    for text, why in (("ok", "汉字"), ("一行\n两行", "一行"), ("长" * 61, "60")):
        reply_to(host, host.reply(board, text), why)
    told(host, "/line", "/line 船")
    told(host, "/vote 雪夜", "还有一局")
    assert "(0/12)" in host.refresh(board).text


def test_only_the_host_or_an_admin_ends_a_game(telegram):
    host, guest = members(telegram)
    board = start(host, "/relay 渡口\n船还没有来")
    told(guest, "/done", "发起人或管理员")
    told(guest, "/cancel", "发起人或管理员")
    assert "发起人或管理员" in guest.press(board, "收笔").text
    told(admin_beside(host), "/cancel", "取消了")
    assert "船还没有来" in host.wait_for("已取消", old=True).text
    told(host, "/done", "/session")
    told(host, "/anthology", "还没有")


def test_an_idle_relay_ends_by_itself_and_keeps_its_lines(telegram):
    host, _guest = members(telegram)
    command(host, "/relay 渡口 时限＝１秒\n船还没有来")
    poem = result(host)
    assert [author for _, author in signed_lines(poem)] == ["甲", "灵犀"]
    assert "没人接" in poem.text
    assert "船还没有来" in anthology(host)


# Vote


def test_votes_can_change_and_a_tie_goes_to_the_models_ranking(telegram):
    host, guest, other = members(telegram, 3)
    command(host, f"/vote 渡口 lines=2 {NO_HURRY}")
    first = ballot(host, 1)
    assert len(set(candidates(first))) == 4
    for seat, choice in ((host, "1"), (host, "4"), (guest, "3")):
        assert f"第 {choice} 句" in seat.press(first, choice).text
    assert "发起人" in guest.press(first, "开票").text
    host.press(first, "开票")
    second = ballot(host, 2)
    assert signed_lines(second) == [(candidates(first)[2], "灵犀")]
    assert other.press(first, "1").text.startswith("慢了一步")

    other.reply(second, "我在对岸点一盏灯")
    guest.press(board_with(guest, "5. 我在对岸点一盏灯 — 丙"), "5")
    host.press(second, "开票")
    assert signed_lines(result(host))[1] == ("我在对岸点一盏灯", "丙")


def test_steering_starts_from_the_set_value_and_reaches_the_next_job(telegram, redis, worker):
    host, guest = members(telegram)
    command(host, f"/vote 渡口 q=0.75 {NO_HURRY}")
    board = ballot(host, 1)
    assert board.text.endswith("●")
    assert "●" not in guest.press(board, "大胆些").text
    assert [guest.press(board, "收敛些").text[-5:] for _ in range(2)] == ["···●·", "··●··"]
    with paused(worker), redis.client() as client:
        host.press(board, "开票")
        (session,) = stored_sessions(redis, telegram, host)
        assert session["game"]["wish"]["wildness"] == 3
        job = f"lingxi:v1:job:{telegram.namespace}:{session['id']}:wish2"
        wait_until(lambda: client.exists(job), "the job")
    assert len(candidates(ballot(host, 2))) == 4


def test_a_game_starts_from_the_menu(telegram):
    host, guest = members(telegram)
    menu = told(host, "/session")
    titles = after_press(guest, menu, "选句")
    guest.press(titles, titles.labels[0])
    board = ballot(guest, 1)
    assert board.id == menu.id
    assert board.text.startswith(f"选句 · {titles.labels[0]}")
    told(guest, "/cancel", "取消了")
    command(host, "/relay")
    guest.reply(host.wait_for("自己出题"), "旧书店 lines=4")
    board_with(guest, "联句 · 旧书店 (0/4)")


# In any game


def test_a_game_goes_on_when_the_model_cannot(telegram):
    host, guest = members(telegram)
    command(host, f"/vote 渡口 lines=2 length=5 keywords=远方河流,河流远方,月光远方 {NO_HURRY}")
    board = ballot(host, 1)
    assert (candidates(board), "放不" in board.text) == ([], True)
    guest.reply(board, "船还没有来")
    host.press(board_with(host, "1. 船还没有来"), "开票")
    assert signed_lines(ballot(host, 2)) == [("船还没有来", "乙")]


def test_a_relay_too_long_for_the_model_is_still_answered(telegram):
    host, _guest = members(telegram)
    long = [f"{'一二三四五六'[n % 6]}只" + "鸢鹭鸥鹤，" * 11 for n in range(31)]
    command(host, "/relay 渡口 lines=32\n" + "\n".join(long))
    lines = signed_lines(result(host))
    assert [text for text, _ in lines[:31]] == long
    assert lines[31][1] == "灵犀"


@pytest.mark.parametrize("game", ["relay", "vote", "contest"])
def test_a_game_that_nobody_joins_ends_quietly(telegram, game):
    host, _guest = members(telegram)
    command(host, f"/{game} 渡口 time=1s")
    board = host.wait_for("没有人参加")
    assert [message.id for message in host.bot_messages] == [board.id]
    told(host, "/anthology", "还没有")
    told(host, "/done", "没有在玩")


def test_two_replies_in_the_same_instant_both_land_in_order(telegram, worker):
    host, guest = members(telegram)
    board = start(host, "/relay 渡口")
    with paused(worker):
        host.reply(board, "船还没有来")
        guest.reply(board, "雾已经散了")
        host.wait_for("(2/12)")
    lines = signed_lines(board_with(host, "(3/12)"))
    assert lines[:2] == [("船还没有来", "甲"), ("雾已经散了", "乙")]
    assert lines[2][1] == "灵犀"


def test_of_two_replies_for_the_last_line_the_later_is_told(telegram):
    host, guest = members(telegram)
    start(host, "/relay 渡口 lines=3\n船还没有来")
    board = board_with(host, "(2/3)")
    with telegram.unreachable():
        host.reply(board, "雾已经散了")
        late = guest.reply(board, "天就要亮了")
    reply_to(guest, late, "已经结束")
    assert signed_lines(result(host))[2] == ("雾已经散了", "甲")


def test_each_topic_has_its_own_game_up_to_the_groups_cap(telegram):
    (member,) = members(telegram, 1, forum=True)
    most = limits.SESSIONS_PER_CHAT
    topics = [member.in_topic(member.open_topic(f"话题{n}")) for n in range(most + 1)]
    boards = [start(topic, "/relay 渡口") for topic in topics[:most]]
    told(topics[most], "/relay 渡口", f"最多同时玩 {most} 局")
    topics[0].send("话题里的闲聊")
    topics[1].reply(boards[1], "船还没有来")
    board_with(topics[1], "(2/12)")
    command(topics[1], "/done")
    result(topics[1])
    assert "(0/12)" in topics[0].refresh(boards[0]).text
    hand_in(member, start(topics[most], f"/contest 渡口 {NO_HURRY}"), STONE)
    command(topics[most], "/done")
    assert ballot_in(topics[most]).topic == topics[most].topic
    assert member.bot_messages == []


def test_an_anonymous_admin_leads_and_stays_anonymous(telegram):
    host, _guest = members(telegram)
    hidden = admin_beside(host, "真名", anonymous=True)
    board = start(hidden, "/relay 渡口")
    hidden.reply(board, "船还没有来")
    hidden.press(board_with(hidden, "(2/12)"), "提示")
    hidden.press(board_with(hidden, "挑一句"), "1")
    board = board_with(hidden, "(4/12)")
    told(host, "/done", "发起人或管理员")
    hidden.press(board, "收笔")
    poem = result(host)
    assert [author for _, author in signed_lines(poem)][::2] == ["诗社", "佚名（选自提示）"]
    start(host, "/relay 雪夜")
    told(hidden, "/cancel", "取消了")
    assert not any("真名" in text for m in host.bot_messages for text in m.versions)


def test_a_game_goes_on_when_the_group_becomes_a_supergroup(telegram):
    host, guest = members(telegram, kind="group")
    host.reply(start(host, "/relay 渡口"), "船还没有来")
    board_with(host, "(2/12)")
    host.migrate()
    guest.reply(board_with(guest, "船还没有来"), "雾已经散了")
    board_with(guest, "(4/12)")
    assert len(host.bot_messages) == 1
    command(host, "/done")
    assert len(signed_lines(result(host))) == 4


def test_an_edit_that_is_overtaken_by_the_migration_leaves_one_board(shared):
    telegram, _bot = shared
    host, guest = members(telegram, kind="group")
    board = start(host, "/relay 渡口")
    slow = telegram.hang("editMessageText", chat=host, seconds=1)
    host.reply(board, "船还没有来")
    telegram.wait_until(lambda: slow.hits)
    host.migrate()
    guest.reply(board_with(guest, "(2/12)"), "雾已经散了")
    board_with(guest, "(4/12)")
    assert len(host.bot_messages) == 1


def test_a_ballot_the_scores_and_the_anthology_follow_to_the_supergroup(telegram):
    host, guest = members(telegram, kind="group")
    for poem, migrates in ((FERRY, False), (STONE, True)):
        hand_in(guest, start(host, f"/contest 渡口 {NO_HURRY}"), poem)
        command(host, "/done")
        host.wait_for(lambda message: message.button("揭晓"))
        if migrates:
            host.wait_for("已挪到下面")
            host.migrate()
        board = host.wait_for(lambda message: message.button("揭晓"), old=True)
        vote_for(host, board, poem[:6])
        host.press(board, "揭晓")
        host.wait_for("夺魁")
    assert "乙 2 场 2 胜" in told(host, "/scores").text
    assert FERRY in anthology(host)


def test_session_brings_the_board_down(telegram):
    host, guest = members(telegram)
    old = start(host, "/relay 渡口")
    new = start(guest, "/session")
    assert new.id > old.id
    assert guest.wait_for("已挪到下面").id == old.id
    guest.reply(new, "船还没有来")
    assert board_with(guest, "(2/12)").id == new.id


def test_replies_to_a_bare_line_and_to_old_boards_are_answered(telegram):
    host, guest = members(telegram)
    old = start(host, "/relay 渡口")
    guest.reply(told(guest, "/line"), "船还没有来")
    board_with(guest, "(2/12)")
    new = start(host, "/session")
    host.wait_for("已挪到下面", old=True)
    guest.reply(old, "雾已经散了")
    board_with(guest, "(4/12)")
    command(host, "/done")
    praise = guest.reply(result(host), "好诗")
    start(host, "/relay 雪夜")
    for board in (old, new):
        reply_to(guest, guest.reply(board, "天就黑了"), "结束")
    assert praise.id not in [message.reply_to for message in host.bot_messages]


def test_talk_and_other_bots_commands_leave_a_game_alone(telegram):
    host, _guest = members(telegram)
    admin_beside(host).set_bot_status("administrator")
    board = start(host, "/relay 渡口")
    talk = host.send("今天吃什么")
    host.reply(talk, "吃面吧")
    for name in ("line 船还没有来", "done", "cancel", "vote 雪夜", "scores", "session"):
        host.send("/" + re.sub("^(\\w+)", "\\1@other_bot", name, flags=re.ASCII))
    host.reply(board, "/line@other_bot 雾已经散了")
    last = told(host, "/scores")
    assert [message.id for message in host.bot_messages] == [board.id, last.id]
    assert len(host.refresh(board).versions) == 1


def test_members_text_and_names_stay_text(telegram):
    name, title, line = "<i>&_甲*", "<b>渡口&{0}", "</i><u>雾</u> &amp; {name} 🌊散"
    host = telegram.group().join(name)
    host.reply(start(host, f"/relay {title} lines=2"), line)
    poem = result(host)
    assert (poem.styled("bold"), signed_lines(poem)[0]) == ([title], (line, name))
    hand_in(host, start(host, f"/contest {title} {NO_HURRY}"), f"{line}\n{line}")
    command(host, "/done")
    assert title in ballot_in(host).text
    vote_for(host.group.join(), ballot_in(host), "</i><u>")
    command(host, "/done")
    assert f"{name} 夺魁！\n\n{line}" in host.wait_for("夺魁").text
    assert name in told(host, "/scores").styled("bold")
    assert not any(message.styled("underline") for message in host.bot_messages)


def test_forget_takes_a_members_name_out_of_every_game(telegram, redis):
    (host,) = members(telegram, 1, forum=True)
    guest = host.group.join("要走的人")
    topic = host.open_topic("另一局")
    hand_in(guest, start(host, f"/contest 渡口 {NO_HURRY}"), STONE)
    command(host, "/done")
    host.press(host.wait_for(lambda message: message.button("揭晓")), "揭晓")
    result(host)
    start(host, "/relay 雪夜\n雪落在屋顶")
    guest.reply(board_with(host, "(2/12)"), "船还没有来")
    host.press(board_with(host, "(4/12)"), "收笔")
    host.press(host.wait_for(lambda message: message.button("收藏")), "收藏")
    start(guest.in_topic(topic), "/relay 春天\n雾已经散了")

    private = telegram.private_chat(guest)
    assert "船还没有来" in answer_to(private, "/export").document.content.decode()
    question = answer_to(private, "/forget")
    after_press(private, question, question.labels[0])
    board_with(host.in_topic(topic), "雾已经散了 — 佚名")
    assert "船还没有来 — 佚名" in anthology(host)
    with redis.client() as client:
        readers = {"string": client.get, "hash": client.hvals}
        readers["zset"] = lambda key: client.zrange(key, 0, -1)
        keys = client.keys(f"lingxi:bot:1:{telegram.namespace}:*")
        kept = str([readers.get(client.type(key), str)(key) for key in keys if "inbox" not in key])
    assert "雪落在屋顶" in kept
    assert "要走的人" not in kept
    assert STONE.split()[1] not in anthology(host)


# A group's settings and poems


def test_admins_can_lock_a_groups_settings(telegram):
    member, _other = members(telegram)
    admin = admin_beside(member)
    panel = told(member, "/settings")
    assert "只有管理员" in member.press(panel, "锁定").text
    panel = after_press(admin, panel, "锁定")
    for text in ("/q 0.6", "/settings reset", "/language en", "/settings unlock"):
        told(member, text, "管理员")
    assert "锁定" in member.press(panel, panel.labels[0]).text
    told(admin_beside(member, anonymous=True), "/q 0.65", "0.65")
    assert "q=0.65" in footer(ask(member, "/poem@lingxi_bot 渡口 lines=2"))
    assert "q=0.3" in footer(ask(member, "/poem@lingxi_bot 雪夜 lines=2 q=0.3"))
    told(admin, "/settings 解锁")
    told(member, "/q 0.6", "0.6")
    told(member, "/anthology", "还没有诗")
