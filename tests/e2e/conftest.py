"""One Redis, worker, stand-in and bot serve every test that does not harm them."""

import pytest

from tests.e2e.stack import ONE_THREAD, UNHURRIED, BotProcess
from tests.services import RedisServer, Worker
from tests.standin import StandIn


@pytest.fixture(scope="package")
def redis():
    with RedisServer() as server:
        yield server


@pytest.fixture(scope="package")
def worker(redis):
    with Worker(redis.url, **ONE_THREAD) as process:
        yield process


@pytest.fixture(scope="package")
def shared(redis, worker):
    with (
        StandIn(rates=None) as standin,
        BotProcess(REDIS_URL=redis.url, **standin.env, **UNHURRIED) as bot,
    ):
        yield standin, bot


@pytest.fixture
def telegram(shared):
    """Fails the test if Telegram would have refused a call, or the bot logged a traceback."""
    standin, bot = shared
    refused, logged = len(standin.refused()), len(bot.log)
    yield standin
    standin.clear_faults()
    assert standin.refused()[refused:] == []
    assert "Traceback" not in bot.log[logged:], bot.log[logged:]


@pytest.fixture
def chat(telegram):
    return telegram.private_chat()
