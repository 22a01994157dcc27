"""Games under Telegram's real rate limits: crowds, a deleted board, and a killed bot."""

import signal

import pytest

from tests.e2e.games import (
    NO_HURRY,
    admin_beside,
    anthology,
    ballot,
    ballot_in,
    board_with,
    bot_apart,
    candidates,
    command,
    hand_in,
    members,
    number_of,
    result,
    signed_lines,
    start,
    stored_sessions,
    wind_clock,
)
from tests.e2e.stack import paused
from tests.services import wait_until
from tests.standin import StandIn


@pytest.fixture(scope="module")
def shared(redis, worker):
    with bot_apart(redis, StandIn(query_seconds=300)) as stack:
        yield stack


def test_fifty_votes_at_once_all_count_and_make_few_edits(telegram):
    (host,) = members(telegram, 1)
    crowd = [host.group.join(f"读者{number}") for number in range(50)]
    command(host, f"/vote 渡口 {NO_HURRY}")
    board = ballot(host, 1)
    before = len(telegram.calls("editMessageText", host))
    for number, seat in enumerate(crowd):
        seat.press(board, "2" if number < 24 else "3", wait=False)
    telegram.wait_until(lambda: all(seat.toasts for seat in crowd))
    assert "24 票" in board_with(host, "26 票").text
    assert len(telegram.calls("editMessageText", host)) - before <= 10
    command(host, "/done")
    assert candidates(board)[2] in result(host).text


def test_a_board_counts_down(telegram):
    (host,) = members(telegram, 1)
    command(host, "/vote 渡口 time=21s")
    assert "21 秒" in ballot(host, 1).text
    assert "第 1 行" in host.wait_for("限时 20 秒").text


def test_a_deleted_board_comes_back(shared):
    telegram, _bot = shared
    host, guest = members(telegram)
    command(host, f"/vote 渡口 {NO_HURRY}")
    board = ballot(host, 1)
    admin_beside(host).delete(board)
    command(guest, "/line 船还没有来")
    again = board_with(guest, "5. 船还没有来")
    assert candidates(again)[:4] == candidates(board)
    guest.press(again, "5")
    host.press(again, "收笔")
    assert "船还没有来" in result(host).text
    assert {call.description for call in telegram.refused(host)} == {
        "Bad Request: message to edit not found"
    }


def test_every_game_and_its_timer_go_on_after_a_kill(shared, redis, worker):
    telegram, bot = shared
    (voter, latecomer), (judge, poet), (writer,) = (members(telegram, n) for n in (2, 2, 1))
    command(voter, f"/vote 渡口 {NO_HURRY}")
    relay = start(writer, "/relay 渡口")
    hand_in(poet, start(judge, f"/contest 渡口 {NO_HURRY}"), "石阶一级级走进水中\n天就黑了")
    command(judge, "/done")
    first, poll = ballot(voter, 1), ballot_in(judge)
    voter.press(first, "4")

    def is_stored():
        (vote,), (contest,), (chain,) = (
            stored_sessions(redis, telegram, seat) for seat in (voter, judge, writer)
        )
        return vote["board"] and chain["board"] and contest["edition"] and chain["game"]["wish"]

    with paused(worker):
        writer.reply(relay, "船还没有来")
        wait_until(is_stored, "the games to be stored")
        bot.stop(signal.SIGKILL)
    latecomer.press(first, "4", wait=False)
    judge.press(poll, number_of(poll, "石阶一级级"), wait=False)
    for seat in (voter, judge):
        wind_clock(redis, telegram, seat)
    bot.start()

    second = ballot(voter, 2)
    assert (second.id, signed_lines(second)) == (first.id, [(candidates(first)[3], "灵犀")])
    assert telegram.wait_until(lambda: latecomer.toasts)
    assert "乙 夺魁" in result(judge).text
    assert len(judge.bot_messages) == 3
    assert board_with(writer, "(2/12)").id == relay.id
    assert "Traceback" not in bot.log


def test_a_game_ends_and_is_kept_when_the_bot_is_removed(shared, redis):
    telegram, _bot = shared
    (host,) = members(telegram, 1)
    start(host, "/relay 渡口\n船还没有来")
    host.set_bot_status("kicked")
    wait_until(lambda: not stored_sessions(redis, telegram, host), "the session to be dropped")
    host.set_bot_status("member")
    assert "船还没有来" in anthology(host)
