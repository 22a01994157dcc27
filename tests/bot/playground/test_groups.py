import pytest

from bot.playground.errors import Impossible


@pytest.fixture
def member(telegram):
    return telegram.group().join()


def heard(api):
    return [update["message"].get("text") for update in api.updates() if "message" in update]


def test_privacy_mode_passes_only_what_is_meant_for_the_bot(api, member):
    for text in ["闲聊", "/bare", "/poem@other_bot", "看 /poem@lingxi_bot", "/poem@Lingxi_Bot"]:
        member.send(text)
    assert heard(api) == ["/poem@Lingxi_Bot"]
    api("sendMessage", chat_id=member.id, text="板")
    member.reply(member.bot_messages[0], "接")
    member.reply(member.messages[0], "旁白")
    member.send("/bare")
    assert heard(api) == ["接", "/bare"]


def test_an_admin_bot_hears_everything_and_may_delete_it(api, member):
    target = {"chat_id": member.id, "message_id": member.send("一").id}
    assert "can't be deleted" in api.refusal("deleteMessage", **target)
    member.set_bot_status("administrator")
    member.send("二")
    api("deleteMessage", **target)
    assert heard(api) == [message.text for message in member.messages] == ["二"]


def test_an_anonymous_admin_speaks_as_the_group(telegram, api):
    admin = telegram.group().join(anonymous=True)
    message = admin.send("/done@lingxi_bot").raw
    assert (message["from"]["id"], message["sender_chat"]["id"]) == (1087968824, admin.id)
    [listed] = api("getChatAdministrators", chat_id=admin.id)
    assert (listed["user"], listed["is_anonymous"]) == (admin.user, True)


def test_a_reply_thread_is_not_a_topic(api, member):
    api("sendMessage", chat_id=member.id, text="板")
    thread = member.reply(member.bot_messages[0], "接").raw["message_thread_id"]
    refusal = api.refusal("sendMessage", chat_id=member.id, text="回", message_thread_id=thread)
    assert "message thread not found" in refusal


def test_a_migrated_group_names_its_new_id(telegram, api):
    member = telegram.group(kind="group").join()
    old_id = member.id
    member.migrate()
    farewell, welcome = [update["message"] for update in api.updates()]
    assert (farewell["migrate_to_chat_id"], welcome["migrate_from_chat_id"]) == (member.id, old_id)
    refusal = api.reply("sendMessage", chat_id=old_id, text="灯")
    assert refusal["parameters"] == {"migrate_to_chat_id": member.id}
    assert api("sendMessage", chat_id=member.id, text="灯")["chat"]["type"] == "supergroup"


def test_the_bot_may_not_write_where_it_is_not_wanted(api, chat, member):
    def refusal(chat_id):
        return api.refusal("sendMessage", chat_id=chat_id, text="灯").removeprefix(
            "403 Forbidden: "
        )

    chat.set_bot_status("kicked")
    member.set_bot_status("kicked")
    assert refusal(chat.id) == "bot was blocked by the user"
    assert refusal(member.id) == "bot was kicked from the supergroup chat"
    assert refusal(member.user["id"]) == "bot can't initiate conversation with a user"
    assert [u["my_chat_member"]["chat"]["id"] for u in api.updates()] == [chat.id, member.id]


@pytest.mark.parametrize("anonymous", [True, False])
def test_a_poll_counts_each_members_last_vote(telegram, api, anonymous):
    group = telegram.group()
    first, second = group.join(), group.join()
    api("sendPoll", chat_id=group.id, question="?", options=["雨", "雪"], is_anonymous=anonymous)
    poll = first.wait_for()
    for voter, option in [(first, 0), (second, 1), (first, 1)]:
        voter.vote(poll, option)
    assert sum("poll_answer" in update for update in api.updates()) == (0 if anonymous else 3)
    target = {"chat_id": group.id, "message_id": poll.id}
    assert [option["voter_count"] for option in api("stopPoll", **target)["options"]] == [0, 2]
    assert "already been closed" in api.refusal("stopPoll", **target)
    with pytest.raises(Impossible):
        second.vote(poll, 0)
