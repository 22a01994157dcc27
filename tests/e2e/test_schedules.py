"""Daily posts and weekly contests, on a clock that the tests set. Each has a year of its own."""

import signal

import pytest

from tests.e2e.clocked import ClockedBot
from tests.e2e.games import (
    admin_beside,
    anthology,
    ballot_in,
    hand_in,
    members,
    told,
    unhurried_bot,
    vote_for,
)
from tests.e2e.stack import answer_to, ask, title
from tests.services import wait_until

STONE = "石阶一级级走进水中\n天就黑了"


@pytest.fixture(scope="module")
def shared(redis, worker):
    with unhurried_bot(redis, ClockedBot) as stack:
        yield stack


@pytest.fixture
def bot(shared):
    return shared[1]


@pytest.fixture
def admin(shared):
    seat = shared[0].group().join("社长", status="creator")
    told(seat, "/settings lines=2 drafts=1")
    yield seat
    for rhythm in ("daily", "weekly"):
        told(seat, f"/{rhythm} off")


def channel_of(admin):
    channel = admin.telegram.channel().join(admin, status="creator")
    told(admin, f"/link {channel.id}", "将发表在「诗刊」")
    return channel


def dailies(seat):
    return [message for message in seat.bot_messages if "— 灵犀 🤖" in message.text]


def themes_of(seat):
    return [message.text.split("\n")[0].split(" · ")[-1] for message in dailies(seat)]


def daily(seat, number):
    seat.telegram.wait_until(lambda: len(dailies(seat)) >= number, what=lambda: seat.messages)
    return dailies(seat)[number - 1]


def settled(redis, seat):
    with redis.client() as client:
        key = f"lingxi:bot:1:{seat.telegram.namespace}:chat:{seat.id}:club"
        wait_until(lambda: '"round":{' not in client.get(key), "the round to end")


def killed_during(bot, method, seat, moment, applied):
    """The bot dies while Telegram has a call of its, which takes effect or not."""
    hang = seat.telegram.hang(method, chat=seat, applied=applied)
    bot.set_clock(moment)
    seat.telegram.wait_until(lambda: hang.hits)
    bot.stop(signal.SIGKILL)
    bot.start()


def test_three_queued_themes_run_three_rounds_across_kills(shared, bot, admin):
    bot.set_clock("2031-03-05 10:00")
    poet, rival, channel = admin.group.join("乙"), admin.group.join("丙"), channel_of(admin)
    told(admin, "/weekly 周五 晚上八点", "下一次：3月7日 周五 20:00（北京时间）")
    told(admin, "/themes 故乡、渡口 初雪", "3. 初雪 · 3月21日 周五")
    kills = (("sendMessage", True), ("editMessageText", True), ("editMessageText", False))
    for day, theme, (method, applied) in zip(
        (7, 14, 21), ("故乡", "渡口", "初雪"), kills, strict=True
    ):
        killed_during(bot, method, admin, f"2031-03-{day:02} 20:00", applied)
        board = admin.wait_for(lambda m, t=theme: t in m.text and m.button("交诗"), old=True)
        assert f"3月{day + 4}日 周二 20:00（北京时间）截稿" in board.text
        hand_in(poet, board, f"{theme}的{STONE}")
        hand_in(rival, board, "船还没有来\n雾已经散了")
        bot.set_clock(f"2031-03-{day + 4} 20:00:01")
        admin.wait_for("正在审稿", old=True)
        bot.set_clock(f"2031-03-{day + 4} 21:01")
        vote_for(rival, ballot_in(admin), f"{theme}的{STONE}")
        killed_during(bot, method, channel, f"2031-03-{day + 6} 22:00", applied)
        channel.wait_for(f"{theme}的{STONE}\n\n— 乙", old=True)

    bot.set_clock("2031-03-28 20:00")
    admin.wait_for(lambda message: "4月1日" in message.text and message.button("交诗"), old=True)
    for seat in (admin, channel):
        verdicts = [m.text.split("\n")[:2] for m in seat.bot_messages if "夺魁！" in m.text]
        assert verdicts == [[f"诗会 · {t}", "🏆 乙 夺魁！"] for t in ("故乡", "渡口", "初雪")]
    assert sum("交诗" in message.labels for message in admin.bot_messages) == 1
    assert "乙 3 场 3 胜" in told(admin, "/scores").text
    assert "Traceback" not in bot.log


def test_the_daily_post_takes_answers_and_reaches_the_channel(telegram, bot, admin):
    bot.set_clock("2032-02-03 21:00")
    member, channel = admin.group.join("乙"), channel_of(admin)
    told(member, "/daily 08:00", "管理员")
    told(admin, "/daily ８：００", "每天 08:00")
    bot.set_clock("2032-02-04 08:00")
    post = daily(admin, 1)
    assert post.text.startswith("每日一题 · 立春\n")
    assert post.text.startswith(daily(channel, 1).text)
    member.reply(post, "好诗")
    member.reply(post, "haha\nsee you at 8")
    member.reply(post, "@lingxi_bot 帮我续写这两句：\n雨停在半山\n你还没有回来")
    member.wait_for(lambda message: "雨停在半山" in message.text and message.button("再来"))
    answer = member.reply(post, STONE)
    telegram.wait_until(lambda: member.refresh(answer).reactions)
    assert f"《立春》\n\n{STONE}\n\n乙 · 2032-02-04 · 每日一题" in anthology(member)
    assert anthology(member).count("乙 · ") == 1
    assert "灵犀" not in anthology(member)
    assert "已收藏" in channel.group.join("读者").press(daily(channel, 1), "收藏").text


def test_each_day_comes_once_whatever_the_clock_and_the_bot_do(shared, redis, bot, admin):
    bot.set_clock("2033-05-01 12:00")
    told(admin, "/daily 08:00")
    told(admin, "/themes 一日 二日 三日 四日 五日")
    killed_during(bot, "sendMessage", admin, "2033-05-02 08:00", applied=True)
    daily(admin, 1)
    settled(redis, admin)
    bot.set_clock("2033-05-02 07:59:59")
    told(admin, "/daily 09:00", "下一次：5月3日")
    bot.stop()
    bot.set_clock("2033-06-20 12:00")
    bot.start()
    daily(admin, 2)
    settled(redis, admin)
    killed_during(bot, "editMessageText", admin, "2033-06-21 09:00", applied=True)
    settled(redis, admin)
    shared[0].fail("sendMessage", 504, chat=admin, times=2)
    bot.set_clock("2033-06-22 09:00")
    daily(admin, 4)
    assert themes_of(admin) == ["一日", "二日", "三日", "四日"]


def test_a_reply_goes_to_its_own_contest_and_a_later_request_to_none(redis, bot, admin):
    bot.set_clock("2037-03-04 10:00")
    poet = admin.group.join("乙")
    told(admin, "/weekly 周五 20:00")
    told(admin, "/themes 故乡")
    bot.set_clock("2037-03-06 20:00")
    weekly = admin.wait_for(lambda message: message.button("交诗"), old=True)
    admin.send("/contest@lingxi_bot 初雪 time=5d")
    other = admin.wait_for(lambda message: "初雪" in message.text and message.button("交诗"))
    question = poet.follow(weekly.button("交诗")["url"]).wait_for("故乡")
    private = poet.follow(other.button("交诗")["url"])
    private.wait_for("初雪")
    private.reply(question, STONE)
    assert private.wait_for("收到").text.startswith("《故乡》")
    bot.set_clock("2037-03-08 20:00")
    assert title(ask(private, "写一首关于秋天的诗\n要押韵，四行")) == "秋天"
    assert answer_to(private, "雪落在屋顶\n灯还亮着").text.startswith("《初雪》")


def test_a_schedule_pauses_after_two_silent_weeks_and_anyone_resumes_it(
    telegram, redis, bot, admin
):
    bot.set_clock("2034-07-01 12:00")
    told(admin, "/daily 8am New York", "08:00（纽约时间）")
    for number in range(1, 15):
        bot.set_clock(f"2034-07-{number:02} 08:00", "America/New_York")
        daily(admin, number)
        settled(redis, admin)
    bot.set_clock("2034-07-15 08:00", "America/New_York")
    notice = admin.wait_for("两周没有人参加", old=True)
    bot.set_clock("2034-07-20 09:00", "America/New_York")
    admin.group.join("乙").press(notice, "继续")
    admin.wait_for("下一次：7月21日", old=True)
    assert len(set(themes_of(admin))) == len(dailies(admin)) == 14


def test_a_schedule_stops_when_the_bot_is_removed_and_follows_an_upgrade(telegram, bot):
    bot.set_clock("2035-01-10 12:00")
    gone, moved = (admin_beside(members(telegram, 1, kind="group")[0]) for _ in range(2))
    for seat in (gone, moved):
        told(seat, "/daily 08:00")
    gone.set_bot_status("left")
    gone.set_bot_status("member")
    told(gone, "/daily", "还没有开")
    moved.migrate()
    told(moved, "/daily", "每天 08:00")
    bot.set_clock("2035-01-11 08:00")
    daily(moved, 1)
    assert dailies(gone) == []
    told(moved, "/daily off", "还没有开")


def test_a_channel_and_a_private_chat_have_their_own_daily_poems(telegram, bot, chat):
    bot.set_clock("2036-10-03 12:00")
    channel = telegram.channel().join(status="creator")
    for seat in (channel, chat):
        assert "每天 07:30" in answer_to(seat, "/daily 早上七点半").text
    bot.set_clock("2036-10-04 07:30")
    assert daily(channel, 1).labels == ["☆ 收藏"]
    assert themes_of(channel) == ["中秋"]
    assert daily(chat, 1).text.startswith(daily(channel, 1).text)
    question = answer_to(chat, "/forget")
    chat.press(question, question.labels[0])
    chat.send("/daily")
    chat.wait_for("还没有开")
    channel.set_bot_status("administrator", can_post=False)
    channel.set_bot_status("administrator")
    assert "还没有开" in answer_to(channel, "/daily").text


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("/daily 25:00", "没有「25:00」这个时刻"),
        ("/daily soon", "请写一个时刻"),
        ("/daily 08:00 CST", "不认识「cst」"),
        ("/weekly 20:00", "星期几"),
        ("/weekly fri time=6d vote=2d", "不能超过一周"),
        ("/weekly fri time=6d lingxi=off", "征稿 6 天 → 审稿 1 小时 → 投票 23 小时\n我不参赛"),
        ("/weekly fri time=3", "要带上单位"),
        ("/weekly fri time=3 天", "征稿 3 天"),
        ("/themes remove 故乡", "没有「故乡」"),
        ("/timezone 台灣", "台北时间"),
    ],
)
def test_what_is_typed_is_confirmed_or_explained(telegram, admin, typed, answer):
    assert answer in told(admin, typed).text
