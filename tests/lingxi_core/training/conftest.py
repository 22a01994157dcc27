import sys
from contextlib import contextmanager

import pytest
import torch

from tests.lingxi_core.training.samples import POEMS, lingxi, many_poems

TINY = ("--preset", "tiny", "--mixed", 1, "--epochs", 5, "--batch", 256)


@contextmanager
def on_one_core(tmp_path_factory):
    """On the CPU, and with a cache of its own."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LINGXI_DATA_DIR", str(tmp_path_factory.getbasetemp() / "training-data"))
        patch.setenv("LINGXI_DEVICE", "cpu")
        patch.setenv("OMP_NUM_THREADS", "1")
        patch.setenv("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")
        yield
    torch.set_num_threads(threads)


@pytest.fixture(autouse=True)
def settings(tmp_path_factory):
    with on_one_core(tmp_path_factory):
        yield


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Made from a folder of text files, and a book."""
    root = tmp_path_factory.mktemp("corpus")
    (root / "poems").mkdir()
    for number, poem in enumerate(many_poems(50)):
        (root / f"poems/{number}.txt").write_text(f"{poem['title']}\n\n{poem['text']}\n", "utf-8")
    book = "\n".join(text.replace("\n\n", "。").replace("\n", "，") for text in POEMS.values())
    (root / "book.txt").write_text(book, "utf-8")
    flags = "--prose", root / "book.txt", "--valid", 15, "--test", 0
    lingxi("corpus", root / "poems", *flags, "--out", root / "corpus")
    with on_one_core(tmp_path_factory):
        lingxi("vocab", root / "corpus")
    return root / "corpus"


@pytest.fixture(scope="session")
def tiny():
    return TINY


@pytest.fixture(scope="session")
def trained(corpus, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained")
    with on_one_core(tmp_path_factory):
        lingxi("train", corpus, *TINY, "--out", out)
    return out
