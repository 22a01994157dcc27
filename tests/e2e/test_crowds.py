"""Limits, fair turns, the allow-list, admins and the operator's words."""

import pytest

from bot import limits
from tests.e2e.games import told
from tests.e2e.stack import (
    UNHURRIED,
    BotProcess,
    after_press,
    answer_to,
    ask,
    footer,
    is_poem,
    paused,
    silence_after,
)
from tests.services import wait_until
from tests.standin import Seat, StandIn

SHORT = "渡口 lines=2"
USER_LIMIT, GROUP_LIMIT, QUEUE_LIMIT, FLOOD_LIMIT = 6, 2, 8, 20


@pytest.fixture(scope="module")
def guests():
    with StandIn(rates=None).apart() as standin:
        people = [standin.private_chat() for _ in range(20)]
        yield (
            standin,
            standin.private_chat(language="en"),
            people,
            [standin.group() for _ in range(4)],
        )


@pytest.fixture(scope="module")
def shared(redis, worker, guests, tmp_path_factory):
    standin, admin, people, groups = guests
    words = tmp_path_factory.mktemp("words") / "words.txt"
    words.write_text("禁词\n", encoding="utf-8")
    settings = {
        "LINGXI_ADMINS": admin.id,
        "LINGXI_ALLOWED": "， ".join(str(chat.id) for chat in people + groups),
        "LINGXI_BLOCKLIST": words,
        "LINGXI_USER_LIMIT": USER_LIMIT,
        "LINGXI_GROUP_LIMIT": GROUP_LIMIT,
        "LINGXI_QUEUE_LIMIT": QUEUE_LIMIT,
        "LINGXI_FLOOD_LIMIT": FLOOD_LIMIT,
    }
    with BotProcess(REDIS_URL=redis.url, **standin.env, **UNHURRIED | settings) as bot:
        yield standin, bot


@pytest.fixture
def admin(telegram, guests):
    return guests[1]


@pytest.fixture
def guest(telegram, guests):
    """Gives another of the people on the allow-list."""
    return guests[2].pop


@pytest.fixture
def group(telegram, guests):
    return guests[3].pop()


def test_a_search_costs_more_than_a_poem(guest, worker):
    searcher, writer = guest(), guest()
    with paused(worker):
        for _ in range(2):
            searcher.send("/alts 渡口")
            writer.send(SHORT)
        assert "秒" in searcher.wait_for("太快").text
        searcher.send("/cancel")
        searcher.wait_for("已取消")
    writer.telegram.wait_until(lambda: sum(map(is_poem, writer.bot_messages)) == 2)


def test_a_group_shares_one_allowance(group):
    members = [group.join() for _ in range(GROUP_LIMIT + 1)]
    for member in members:
        last = member.send(f"/poem@lingxi_bot {SHORT}")
    assert members[-1].wait_for("太快").reply_to == last.id
    group.telegram.wait_until(lambda: sum(map(is_poem, member.bot_messages)) == GROUP_LIMIT)


def test_a_flooder_holds_two_places_at_most_and_a_full_queue_says_busy(
    telegram, guest, redis, worker
):
    flooder, others, late = guest(), [guest(), guest()], guest()
    with paused(worker), redis.client() as client:
        for chat in [flooder] * USER_LIMIT + others:
            chat.send(SHORT)
        deliveries = f"lingxi:bot:1:{telegram.token.partition(':')[0]}:deliveries"
        wait_until(lambda: client.hlen(deliveries) == QUEUE_LIMIT)
        assert "太多" in answer_to(late, SHORT).text
        wait_until(lambda: client.zcard("lingxi:v1:waiting:2") > len(others))
        assert client.zcard("lingxi:v1:waiting:2") <= limits.SPARE_JOBS + len(others)
    for chat in others:
        chat.wait_for(is_poem)
    telegram.wait_until(lambda: sum(map(is_poem, flooder.bot_messages)) == USER_LIMIT)
    ask(late, SHORT)


def test_a_flood_of_messages_gets_one_notice(telegram, guest):
    flooder, other = guest(), guest()
    for _ in range(5 * FLOOD_LIMIT):
        flooder.send("谢谢")
    flooder.wait_for("消息太多", old=True)
    assert "不客气" in answer_to(other, "谢谢").text
    # The count starts over each minute, which may fall within the flood.
    assert len(flooder.bot_messages) <= 2 * (FLOOD_LIMIT + 1)


def test_strangers_are_told_their_id_and_get_no_poem(telegram, guest):
    stranger, member = telegram.private_chat(), telegram.group().join()
    assert str(stranger.id) in answer_to(stranger, SHORT).text
    assert str(member.id) in answer_to(member, f"/poem@lingxi_bot {SHORT}").text
    ask(guest(), SHORT)
    assert len(stranger.bot_messages) == len(member.bot_messages) == 1


def test_a_stranger_can_see_and_erase_their_own_data(telegram):
    chat = telegram.private_chat()
    for text in ("/saved", "/export", "/start saved", "/start export", "/forget"):
        assert "不对外开放" not in answer_to(chat, text).text
    question = answer_to(chat, "/start forget")
    assert after_press(chat, question, question.labels[0]).text.startswith("都清除了")
    assert "不对外开放" in answer_to(chat, "/start").text


def test_one_member_cannot_stall_a_group(redis, worker):
    with (
        StandIn().apart() as telegram,
        BotProcess(REDIS_URL=redis.url, **telegram.env),
    ):
        group = telegram.group()
        flooder, other = group.join(), group.join()
        for _ in range(40):
            flooder.send("/help@lingxi_bot")
        other.send("/vote@lingxi_bot 雪夜 lines=4 time=30s")
        ask(other, f"/poem@lingxi_bot {SHORT}")
        other.wait_for("雪夜", old=True)
        # All within the group's first 20 messages, so none of it waited for the next minute.
        assert len(telegram.calls("sendMessage")) < 20
        assert telegram.refused() == []


def test_an_allowed_groups_member_can_enter_its_contest_across_a_restart(shared, guests):
    # Not by the `group` fixture, which would mind the unchanged board that a restart shows again.
    member = guests[3].pop().join()
    member.send("/contest@lingxi_bot 渡口")
    board = member.wait_for(lambda message: "start=" in str(message.keyboard))
    chat = member.follow(board.button("交诗")["url"])
    chat.wait_for("渡口")
    shared[1].stop()
    shared[1].start()
    assert "船还没有来" in answer_to(chat, "船还没有来\n水已经走了").text
    member.send("/cancel@lingxi_bot")
    member.wait_for("取消")
    assert "Traceback" not in shared[1].log


def test_a_schedule_stops_with_the_allowed_member_who_set_it(shared, guest):
    private = guest()
    admin = shared[0].group().join(private, status="creator")
    told(admin, "/daily 08:00", "每天 08:00")
    question = answer_to(private, "/forget")
    after_press(private, question, question.labels[0])
    shared[1].stop()
    shared[1].start()
    wait_until(lambda: "还没有开" in told(admin, "/daily").text, "the schedule to stop")
    told(admin, "/daily on", "每天 08:00")


def test_a_games_lines_meet_the_word_list_and_the_limits(group):
    member = group.join()
    member.send("/relay@lingxi_bot 渡口")
    board = member.wait_for(lambda message: message.keyboard)
    member.reply(board, "这里有禁词")
    member.wait_for("不能用")
    member.reply(board, "船还没有来")
    member.reply(board, "风先过了河")
    member.wait_for("太快")
    member.send("/cancel@lingxi_bot")
    member.wait_for("取消")


def test_a_press_on_someone_elses_data_is_refused(telegram, guest):
    owner = guest()
    answer_to(owner, "/q 0.65")
    question = answer_to(owner, "/forget")
    intruder = Seat(telegram, owner._place, guest().user)
    assert "别人的" in intruder.press(question, question.labels[0]).text
    assert "q=0.65" in footer(ask(owner, SHORT))


def test_only_admins_have_their_commands(admin, guest):
    chat = guest()
    ask(chat, SHORT)
    assert "Workers: 1" in answer_to(admin, "/stats").text
    for command in ("/stats", f"/ban {admin.id}", "/unban 1"):
        assert "管理员" in answer_to(chat, command).text


def test_a_ban_outlasts_a_restart_until_it_is_lifted(shared, admin, guest, group):
    by_id, member = guest(), group.join(guest())
    assert "cannot be banned" in answer_to(admin, f"/ban {admin.id}").text
    assert "/ban 123" in answer_to(admin, "/ban someone").text
    assert str(by_id.id) in answer_to(admin, f"/ban {by_id.id}").text
    moderator = group.join(admin)
    moderator.reply(member.send("大家好"), "/ban@lingxi_bot")
    moderator.wait_for(str(member.user["id"]))

    shared[1].stop()
    shared[1].start()
    assert "停用" in answer_to(by_id, SHORT).text
    assert "停用" in answer_to(member, f"/poem@lingxi_bot {SHORT}").text
    answer_to(admin, f"/unban {by_id.id}")
    ask(by_id, SHORT)


def test_the_operators_words_are_refused_however_they_come(guest):
    chat = guest()
    for text in ("禁詞", "/alts 有 禁·词 的题目", "/continue 一行\n禁词", "/keywords 月光 禁词"):
        assert "不能用" in answer_to(chat, text).text
    answer_to(chat, "/acrostic")
    assert "不能用" in answer_to(chat, "禁词").text
    chat.reply(chat.send("禁词在这一行"), "/continue")
    assert chat.inline("禁词") == []
    chat.send("/cancel")
    assert not any(map(is_poem, silence_after(chat)))
