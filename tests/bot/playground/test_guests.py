from tests.bot.playground.api import KEYBOARD, article


def test_a_guest_answers_once_in_a_group_that_it_is_not_in(telegram, api):
    member = telegram.group(with_bot=False).join()
    asked = member.summon("@lingxi_bot 续", reply_to=member.send("雨停在半山"))
    [update] = api.updates()
    message = update["guest_message"]
    assert message["reply_to_message"]["text"] == "雨停在半山"
    assert message["entities"] == [{"type": "mention", "offset": 0, "length": 11}]
    query = {"guest_query_id": message["guest_query_id"]}
    assert "RESULT_ID_INVALID" in api.refusal("answerGuestQuery", **query, result=article(""))
    sent = api("answerGuestQuery", **query, result=article(reply_markup=KEYBOARD))
    assert member.wait_for("灯").reply_to == asked.id
    assert "query is too old" in api.refusal("answerGuestQuery", **query, result=article())
    api("editMessageText", **sent, text="雪")
    assert member.bot_messages[0].versions == ("灯", "雪")


def test_a_late_answer_is_refused_by_the_real_clock_alone(telegram, api, chat):
    def answer():
        query_id = api.updates()[0]["guest_message"]["guest_query_id"]
        return api.reply("answerGuestQuery", guest_query_id=query_id, result=article())["ok"]

    chat.summon("@lingxi_bot")
    telegram.skip(3600)
    assert answer()
    telegram.world.query_seconds = 0
    chat.summon("@lingxi_bot")
    assert not answer()


def test_only_a_summons_makes_a_guest_message(telegram, api):
    member = telegram.group().join()
    member.send("@lingxi_bot 一")
    member.summon("@lingxi_bot 二", also_as_message=True)
    guest, plain = api.updates()
    assert guest["guest_message"]["text"] == plain["message"]["text"] == "@lingxi_bot 二"
