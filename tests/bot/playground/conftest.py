import pytest

from tests.bot.playground.api import Api
from tests.standin import StandIn


@pytest.fixture
def telegram():
    with StandIn(rates=None, query_seconds=300) as telegram:
        yield telegram


@pytest.fixture
def api(telegram):
    api = Api(telegram)
    with api.http:
        yield api


@pytest.fixture
def chat(telegram):
    return telegram.private_chat()
