from bot.playground.errors import Refusal
from bot.playground.rates import RateLimiter, Rates


def waits(sends):
    """The retry_after of each (time, chat id), or 0 if it went through."""
    limiter, results = RateLimiter(Rates(), lambda: sends[len(results)][0]), []
    for _, chat_id in sends:
        try:
            limiter.spend(chat_id, in_group=chat_id < 0)
            results.append(0)
        except Refusal as refusal:
            results.append(refusal.parameters["retry_after"])
    return results


def test_a_chat_gets_a_short_burst_and_then_one_a_second():
    assert waits([(0, 1)] * 6 + [(0, 2), (1, 1), (1, 1)]) == [0] * 5 + [1, 0, 0, 1]
    assert not any(waits([(second, 1) for second in range(100)]))


def test_a_group_gets_twenty_in_any_minute():
    sends = [(second, -1) for second in [*range(21), 59, 60, 60]]
    assert waits(sends) == [0] * 20 + [40, 1, 0, 1]


def test_the_bot_gets_thirty_a_second_in_all():
    assert waits([(7.3, chat) for chat in range(31)] + [(8.3, 30)]) == [0] * 30 + [1, 0]
