"""Contests, from a few friends' to a club's of a hundred."""

import json
import re
import signal
import time

import pytest

from bot.playground.delivery import Destination
from bot.playground.methods import send_poll
from tests.e2e.games import (
    FERRY,
    NO_HURRY,
    STONE,
    admin_beside,
    anthology,
    ballot_in,
    board_with,
    command,
    hand_in,
    members,
    number_of,
    reply_to,
    result,
    start,
    stored_sessions,
    told,
    unhurried_bot,
    vote_for,
)
from tests.e2e.stack import after_press, answer_to, ask


@pytest.fixture(scope="module")
def shared(redis, worker):
    with unhurried_bot(redis) as stack:
        yield stack


def opened(seat, board, label):
    private = seat.follow(board.button(label)["url"])
    return private, private.wait_for()


def test_a_contest_from_the_link_to_the_scores(telegram):
    host, guest, voter = members(telegram, 3)
    board = start(host, f"/contest 渡口 {NO_HURRY}")
    hand_in(host, board, "初稿一行\n初稿两行")
    hand_in(host, board, f"《雾》\n{FERRY}")
    private, answer = hand_in(guest, board, "只有一行")
    assert "至少要两行" in answer.text
    answer_to(private, STONE)
    reply_to(voter, voter.reply(board, "我也来一句"), "私下")
    host.press(board_with(host, "已交 2/100 首"), "截稿")

    ballot = ballot_in(host)
    assert "渡船停在雾里\n没有人解开缆绳\n" in ballot.text
    assert not re.search("初稿|《雾》| — |甲|乙", ballot.text)
    assert "你自己的" in vote_for(guest, ballot, "石阶一级级")
    for seat, opening in (
        (host, "石阶一级级"),
        (voter, "渡船停在雾里"),
        (voter, "石阶一级级"),
        (guest, "渡船停在雾里"),
    ):
        assert "还可以改" in vote_for(seat, ballot, opening)
    command(host, "/done")

    reveal = result(host)
    (machine,) = set("123") - {number_of(ballot, "石阶一级级"), number_of(ballot, "渡船停在雾里")}
    assert f"乙 夺魁！\n\n{STONE}" in reveal.text
    assert f"{machine} 号是我写的" in reveal.text
    assert told(voter, "/scores").text.split("\n")[2:] == [
        "1. 乙 1 场 1 胜 · 2 票",
        "2. 甲 1 场 0 胜 · 1 票",
        "3. 灵犀 🤖 1 场 0 胜 · 0 票",
    ]
    assert f"《雾》\n\n{FERRY}" in anthology(host)


def test_a_hundred_entries_are_read_and_voted_on_and_the_next_is_told_first(telegram):
    group = telegram.group()
    host, late, *entrants = (group.join(f"社员{n}") for n in range(102))
    board = start(host, "/contest 渡口 时限=两周 灵犀=关")
    chats = [seat.follow(board.button("交诗")["url"]) for seat in entrants]
    for private in chats:
        private.wait_for("分好行")
    assert "名额已经满了" in opened(late, board, "交诗")[1].text
    for number, private in enumerate(chats):
        private.send("\n".join([f"第{number}首", *["𠮷" * 29] * (16 if number < 9 else 1)]))
    board = board_with(host, "已交 100/100")
    assert "名额已经满了" in board.text
    for _stage in ("entries", "review"):
        host.reply(board, "/done")

    ballot = ballot_in(host)
    private, page = opened(entrants[0], ballot, "读诗投票")
    seen, hearts = [], 0
    while True:
        seen += map(int, re.findall(r"第(\d+)首", page.text))
        hearts += sum("♡" in label for label in page.labels)
        if not page.button("›"):
            break
        page = after_press(private, page, "›")
    assert (sorted(seen), hearts) == (list(range(100)), 99)

    private, page = opened(late, ballot, "读诗投票")
    assert list(map(int, re.findall(r"第(\d+)首", page.text)))[:3] != seen[:3]
    for _ in range(3):
        page = after_press(private, page, "♡")
    page = after_press(private, page, "›")
    assert "3 票用完了" in private.press(page, "♡").text
    after_press(private, after_press(private, page, "‹"), "♥")
    host.reply(ballot, "/done")
    assert "并列第一" in result(host).text
    assert (result(host).text.count("1 票"), "还有 98 位" in result(host).text) == (2, True)
    assert len(re.findall(r"第\d+首", anthology(host))) == 100


def test_the_host_removes_an_entry_before_any_member_sees_it(telegram):
    host, poet, other, seller = members(telegram, 4)
    board = start(host, f"/contest 渡口 {NO_HURRY} review=1h lingxi=off")
    shop, refusal = hand_in(seller, board, "好货不贵\n请上 example.com 看看")
    assert "网址" in refusal.text
    answer_to(shop, "好货不贵\n私信我下单")
    hand_in(poet, board, f"《石阶》\n{STONE}")
    hand_in(other, board, FERRY)
    assert "发起人或管理员" in opened(poet, board, "审稿")[1].text

    desk, page = opened(host, board, "审稿")
    assert not re.search("乙|丙|丁", page.text)
    page = after_press(desk, after_press(desk, page, "✕ 2"), "↩ 2")
    page = after_press(desk, page, "✕ 1")
    shop.wait_for("撤下了")
    assert "不能再交" in opened(seller, board, "交诗")[1].text
    page = after_press(desk, page, "截稿")
    host.wait_for("正在审稿", old=True)
    desk.press(page, "开始投票")

    ballot = ballot_in(host)
    assert (f"《石阶》\n{STONE}" in ballot.text, FERRY in ballot.text) == (True, True)
    assert ballot.labels[:3] == ["1", "2", "主持人审稿"]
    command(host, "/done")
    assert "我" not in result(host).text.split("\n")[-1]
    shown = [text for message in host.bot_messages for text in message.versions]
    assert not any("好货" in text for text in (*shown, anthology(host)))


def test_an_entry_that_is_put_back_has_its_votes_and_a_tie_shows_both_poems(telegram):
    host, poet, other = members(telegram, 3)
    board = start(host, f"/contest 渡口 {NO_HURRY} lingxi=off")
    hand_in(poet, board, STONE)
    hand_in(other, board, FERRY)
    command(host, "/done")
    ballot = ballot_in(host)
    vote_for(poet, ballot, FERRY)
    vote_for(other, ballot, STONE)
    desk, page = opened(host, ballot, "审稿")
    after_press(desk, after_press(desk, page, "✕ 1"), "↩ 1")
    command(host, "/done")
    assert all(part in result(host).text for part in ("并列第一", STONE, FERRY))


def test_the_form_is_shown_and_binds_everyone(telegram):
    host, guest = members(telegram)
    board = start(host, f"/contest 渡口 {NO_HURRY} 关键词=缆绳 藏头=渡没")
    assert "诗里要有：缆绳\n藏头：渡没" in board.text
    private, answer = hand_in(guest, board, STONE)
    assert "要有「缆绳」" in answer.text
    assert "藏头「渡没」" in answer_to(private, "船停在雾里\n没有人解开缆绳").text
    assert "收到" in answer_to(private, "渡船停在霧裡\n沒有人解開纜繩").text


def test_a_lone_entry_is_shown_whole_with_the_reason_for_no_vote(telegram):
    host, guest = members(telegram)
    hand_in(guest, start(host, f"/contest 渡口 {NO_HURRY} lingxi=off"), f"渡口\n{STONE}")
    command(host, "/done")
    assert f"只收到一首，就不投票了。\n\n渡口\n{STONE}\n\n— 乙" in result(host).text


def test_an_entry_can_be_withdrawn(telegram):
    host, guest = members(telegram)
    private, receipt = hand_in(guest, start(host, f"/contest 渡口 {NO_HURRY}"), STONE)
    board_with(host, "已交 1/100")
    assert "已退出" in after_press(private, receipt, "撤回").text
    command(host, "/done")
    host.wait_for("没有人参加")


def test_a_relay_runs_beside_a_long_contest_which_no_bare_command_ends(telegram):
    host, guest = members(telegram)
    contest = start(host, "/contest 故乡 time=7d")
    told(host, "/contest 雪夜", "还有一局")
    start(guest, "/relay 渡口")
    command(guest, "/line 船还没有来")
    board_with(guest, "(2/12)")
    command(guest, "/done")
    result(guest)
    for name in ("/done", "/cancel"):
        told(admin_beside(host), name, "回复它")
    assert "收到" in hand_in(guest, contest, STONE)[1].text
    reply_to(host, host.reply(contest, "/cancel"), "取消了")


def test_an_entry_is_awaited_through_commands_presses_and_questions(telegram, redis):
    host, guest = members(telegram)
    board = start(host, f"/contest 渡口 {NO_HURRY}")
    private = guest.follow(board.button("交诗")["url"])
    private.wait_for("分好行")
    answer_to(private, "/help")
    after_press(private, answer_to(private, "/language"), "中文")
    assert "分好行" not in answer_to(private, "/q 7").text
    answer_to(private, "/acrostic")
    assert answer_to(private, "/cancel").text == "已取消。"
    assert "分好行" in answer_to(private, "只有一行").text
    private.send(STONE)
    private.wait_for("天就黑了")
    (session,) = stored_sessions(redis, telegram, host)
    assert [entry["lines"] for entry in session["game"]["entries"]] == [STONE.split()]
    assert "没有要取消" in answer_to(private, "/cancel").text


def test_an_entry_is_not_awaited_once_cancelled_or_closed(telegram):
    host, guest = members(telegram)
    link = start(host, f"/contest 渡口 {NO_HURRY}").button("交诗")["url"]
    quitter, late = chats = [host.follow(link), guest.follow(link)]
    for private in chats:
        private.wait_for("分好行")
    assert answer_to(quitter, "/cancel").text == "已取消。"
    assert ask(quitter, "雪夜 lines=2").text.startswith("雪夜")
    told(host, "/cancel", "取消了")
    assert ask(late, "雪夜 lines=2").text.startswith("雪夜")
    assert answer_to(late, STONE).text == "这场诗会已经截稿了。"


def test_a_contests_link_is_for_its_group(telegram):
    host, _guest = members(telegram)
    link = start(host, f"/contest 渡口 {NO_HURRY}").button("交诗")["url"]
    assert "截稿" in host.follow(link[:-4]).wait_for().text
    assert "成员" in host.group.join("过客", status="left").follow(link).wait_for().text


def test_a_contest_that_was_stored_with_its_poll_open_is_decided_by_it(shared, redis):
    telegram, bot = shared
    host, _guest = members(telegram)
    poll = telegram.run(_post_poll, telegram.world, host.id)
    host.vote(host.wait_for(lambda message: message.poll, old=True), 1)
    entries = [
        {"lines": text.split(), "author": {"id": id, "name": name, "hinted": False}, "votes": 0}
        for id, name, text in ((1, "甲", FERRY), (2, "乙", STONE))
    ]
    game = {"kind": "contest", "host": entries[0]["author"], "seconds": 600.0, "wish": None}
    game |= {"deadline": time.time(), "wishes": 1, "trouble": "", "ending": None, "draw": 5}
    game |= {"stage": 4, "entries": entries, "sheets_shown": 1, "poll": "9", "poll_message": poll}
    stored = {"version": 1, "id": 7, "place": {"chat": host.id, "topic": None}, "game": game}
    stored |= {"request": {"title": "渡口"}, "language": "zh-hans", "secret": "ab", "board": None}
    bot.stop(signal.SIGKILL)
    with redis.client() as client:
        client.hset(f"lingxi:bot:1:{telegram.namespace}:sessions", "7", json.dumps(stored))
    bot.start()
    assert f"乙 夺魁！\n\n{STONE}" in result(host).text
    assert FERRY in anthology(host)


def _post_poll(world, chat):
    return send_poll(world, Destination(chat), "哪一首？", ["1 号", "2 号"])["message_id"]
