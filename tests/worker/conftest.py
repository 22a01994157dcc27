from contextlib import ExitStack

import pytest

from tests.services import RedisServer, Worker
from worker.client import JobClient


@pytest.fixture
def server():
    with RedisServer() as server:
        yield server


@pytest.fixture
async def jobs(server):
    async with JobClient(server.url) as jobs:
        yield jobs


@pytest.fixture
def scripted(server, tmp_path):
    """Starts a worker whose poet is scripted.py's."""
    with ExitStack() as stack:

        def start(ready=True, **settings):
            worker = Worker(server.url, "tests.worker.scripted", GATES=tmp_path, **settings)
            stack.push(worker)
            return worker.start(wait=ready)

        yield start


@pytest.fixture
def open_gate(tmp_path):
    return lambda seed: (tmp_path / str(seed)).touch()
