from pathlib import Path

import pytest

from lingxi_core import Poet
from lingxi_core.model.folder import Folder


@pytest.fixture(scope="session")
def folder():
    return Folder.open()


@pytest.fixture(scope="session")
def poet():
    with Poet.load(device="cpu") as loaded:
        yield loaded


@pytest.fixture(scope="session")
def corpus():
    path = Path(__file__).parents[3] / "shared/corpus"
    if not path.is_dir():
        pytest.skip("the training corpus is not beside this checkout")
    return path
