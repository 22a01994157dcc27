import pytest

from tests.bot.playground.api import LIKE
from tests.standin import Rates


def test_a_reaction_is_set_and_taken_back_whatever_the_rates(telegram, api, chat):
    telegram.set_rates(Rates(chat_per_second=0.001, chat_burst=1))
    target = {"chat_id": chat.id, "message_id": chat.send("灯").id}
    for reaction, shown in [([LIKE], ("👍",)), ([], ())]:
        api("setMessageReaction", **target, reaction=reaction)
        assert chat.messages[0].reactions == shown


@pytest.mark.parametrize(("emoji", "allowed"), [("🌸", True), ("✍\ufe0f", True), ("👍", False)])
def test_an_unknown_or_forbidden_reaction_is_refused(telegram, api, emoji, allowed):
    member = telegram.group(reactions=allowed).join()
    target = {"chat_id": member.id, "message_id": member.send("灯").id}
    refusal = api.refusal("setMessageReaction", **target, reaction=[LIKE | {"emoji": emoji}])
    assert refusal == "400 Bad Request: REACTION_INVALID"
