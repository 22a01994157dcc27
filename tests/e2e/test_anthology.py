"""Members' own poems, what admins choose, and the book."""

import pytest

from tests.browser import PHONE, chromium
from tests.e2e.clocked import ClockedBot
from tests.e2e.games import (
    admin_beside,
    anthology,
    command,
    hand_in,
    members,
    reply_to,
    result,
    start,
    told,
    unhurried_bot,
)
from tests.e2e.stack import after_press, after_presses, answer_to, ask

WELL = "井还在原处，\n　　只是照不见我。"
BOAT = "船还没有来\n雾已经散了"


@pytest.fixture(scope="module")
def shared(redis, worker):
    with unhurried_bot(redis, ClockedBot) as stack:
        yield stack


def submit(seat, message, title=""):
    return reply_to(seat, seat.reply(message, f"/submit@lingxi_bot {title}")).text


def test_members_add_mend_and_withdraw_their_own_poems_alone(telegram):
    poet, other = members(telegram)
    message = poet.send(f"【老井】\n\n{WELL.replace('井', '锦')}")
    assert "自己的" in submit(other, message)
    assert "自己写的" in submit(poet, ask(poet, "/poem@lingxi_bot 渡口 lines=2"))
    assert "自己的" in submit(poet, poet.forward(BOAT))
    told(poet, "/submit", "先把诗发出来")
    assert "《老井》已收进" in submit(poet, message)
    submit(poet, poet.edit(message, f"【老井】\n\n{WELL}"))
    assert "《等船》" in submit(poet, poet.send(BOAT), "等船")
    submit(poet, poet.send(BOAT))
    assert "电话号码" in submit(poet, poet.send(BOAT), "加微信13800138000")
    book = anthology(other)
    assert "《等船》" in book
    assert (f"《老井》\n\n{WELL}\n\n甲 · " in book, book.count("《")) == (True, 2)

    reply_to(other, other.reply(message, "/withdraw@lingxi_bot"), "没有你单独写的")
    reply_to(poet, poet.reply(message, "/withdraw@lingxi_bot"), "《老井》已从诗集撤回")
    listed = told(poet, "/withdraw")
    assert "别人" in other.press(listed, "1").text
    assert "《等船》" in poet.press(listed, "1").text
    told(other, "/anthology", "还没有诗")


def test_a_contests_poem_stays_as_it_was_entered(telegram):
    host, poet = members(telegram)
    hand_in(poet, start(host, "/contest 渡口 time=1h lingxi=off"), f"《雾》\n{BOAT}")
    command(host, "/done")
    result(host)
    message = poet.send(BOAT)
    assert "《雾》" in submit(poet, message)
    submit(poet, poet.edit(message, WELL))
    assert f"《雾》\n\n{BOAT}" in anthology(poet)


def test_an_anonymous_admin_presses_the_clubs_buttons_though_the_bot_is_no_admin(telegram):
    hidden = admin_beside(members(telegram, 1)[0], "真名", anonymous=True)
    assert "每天 08:00" in after_press(hidden, told(hidden, "/daily"), "08:00").text
    assert after_press(hidden, told(hidden, "/curate"), "本月").button("✓ 本月")
    told(hidden, "/daily off")


def test_a_poem_from_the_editor_credits_the_models_lines(telegram):
    (poet,) = members(telegram, 1)
    after_presses(poet, told(poet, f"/edit {BOAT}"), "2", "换一行")
    poet.press(poet.wait_for(lambda message: message.button("我来写"), old=True), "1")
    poet.press(poet.wait_for(lambda message: message.button("改好了")), "改好了")
    submit(poet, poet.wait_for(lambda message: message.button("收藏")))
    assert "船还没有来 — 甲" in anthology(poet)
    assert " — 灵犀\n" in anthology(poet)


def test_admins_choose_the_period_the_parts_and_each_poem(shared, telegram):
    (poet,) = members(telegram, 1)
    admin = admin_beside(poet)
    for moment, text in (("2031-01-31 23:59", WELL), ("2031-02-01 00:01", BOAT)):
        shared[1].set_clock(moment)
        submit(poet, poet.send(text))
    command(poet, "/relay 雪夜 lines=2\n雪落在屋顶")
    result(poet)

    def held(period=""):
        return [word in anthology(poet, period) for word in ("井还在", "船还没", "雪落在")]

    assert (held(), held("2031年1月")) == ([True] * 3, [True, False, False])
    told(poet, "/curate", "管理员")
    panel = after_press(admin, told(admin, "/curate"), "本月")
    assert "管理员" in poet.press(panel, "全部").text
    assert held() == [False, True, True]
    panel = after_presses(admin, panel, "全部", "众人合写")
    assert held() == [True, True, False]

    assert "管理员" in poet.follow(panel.button("逐首")["url"]).wait_for().text
    private = admin.follow(panel.button("逐首")["url"])
    page = after_press(private, private.wait_for(), "✓ 2")
    submit(poet, poet.send(BOAT))
    assert held() == [True, False, False]
    after_press(private, page, "✕ 2")
    assert "1 首" in after_press(admin, told(admin, "/curate 删除 2031-01"), "删除").text
    assert held() == [False, True, False]


def test_forget_and_export_reach_all_that_a_member_has_in_a_club(telegram, redis):
    (other,) = members(telegram, 1)
    leaver = admin_beside(other, "要走的人")
    told(leaver, "/weekly fri")
    submit(leaver, leaver.send(WELL))
    submit(other, other.send(BOAT))
    private = telegram.private_chat(leaver)
    assert WELL in answer_to(private, "/export").document.content.decode()
    question = answer_to(private, "/forget")
    after_press(private, question, question.labels[0])
    assert ("井" in anthology(other), BOAT in anthology(other)) == (False, True)
    told(other, "/weekly", "每周五 20:00")
    with redis.client() as client:
        assert str(leaver.user["id"]) not in client.get(
            f"lingxi:bot:1:{telegram.namespace}:chat:{other.id}:club"
        )


def test_the_book_keeps_text_as_text_needs_nothing_and_fits_a_phone(telegram, tmp_path):
    name, line = "<b>&甲", "</p><script>document.title=1</script><img src=x>{0}" + "长" * 200
    poet = telegram.group("<i>诗社</i>").join(name)
    submit(poet, poet.send(f"《<h1>题》\n{line}\n{WELL}"))
    sent = told(poet, "/anthology")
    assert line in after_press(poet, sent, "纯文本").document.content.decode()
    (tmp_path / sent.document.name).write_bytes(sent.document.content)
    with chromium() as browser:
        page, fetched = browser.new_page(**PHONE), []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto((tmp_path / sent.document.name).as_uri())
        assert (page.title(), len(fetched)) == ("<i>诗社</i> · 诗集", 1)
        assert page.locator(".stanza p").all_text_contents() == [line, *WELL.split("\n")]
        assert page.locator("nav a").inner_text().split() == ["1", "<h1>题", name]
        assert page.locator(page.locator("nav a").get_attribute("href")).count() == 1
        assert page.evaluate("document.documentElement.scrollWidth") == 390
