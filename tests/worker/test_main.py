import subprocess
import sys

import pytest

from lingxi_core import LingxiError
from tests.services import RedisServer, clean_env
from worker.connection import checked_url, is_recent
from worker.settings import WorkerSettings

SECRET = "hunter2hunter2"


@pytest.fixture
def run(tmp_path):
    def run(*arguments, **settings):
        command = [sys.executable, "-m", "worker", *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=clean_env(**settings), capture_output=True, text=True
        )

    return run


def assert_one_sentence(ended, words):
    assert ended.returncode == 1
    assert len(ended.stderr.splitlines()) == 1
    assert words in ended.stderr
    assert SECRET not in ended.stderr + ended.stdout


def test_help_names_every_setting_of_the_worker(run):
    shown = run("--help").stdout
    unused = {"lingxi_data_dir", "lingxi_font"}
    assert all(name.upper() in shown for name in WorkerSettings.model_fields.keys() - unused)


def test_a_url_given_as_an_argument_is_not_repeated(run):
    ended = run(f"redis://:{SECRET}@localhost")
    assert ended.returncode == 2
    assert SECRET not in ended.stderr


def test_bad_settings_get_one_sentence(run, tmp_path):
    assert_one_sentence(run(), "Set REDIS_URL")
    assert_one_sentence(run(LINGXI_WORKER_JOBS=0), "LINGXI_WORKER_JOBS is not valid")
    assert_one_sentence(run(REDIS_URL=f"unix://:{SECRET}@{tmp_path}/none"), "cannot be reached")


def test_a_wrong_password_gets_one_sentence(run):
    with RedisServer(password="right") as server:
        assert_one_sentence(run(REDIS_URL=server.url.replace("right", SECRET)), "password")


def test_a_bad_model_folder_gets_one_sentence(run, server, tmp_path):
    assert_one_sentence(run(REDIS_URL=server.url, LINGXI_MODEL=tmp_path / "诗人"), "诗人")


@pytest.mark.parametrize(
    "url",
    [
        "localhost:6379",
        "redis://",
        "unix://",
        f"http://:{SECRET}@localhost",
        f"redis://:{SECRET}@localhost:port",
        f"redis://:{SECRET}@localhost/zero",
        f"redis://:{SECRET}@localhost?colour=red",
        *(f"redis://user:1{mark}{SECRET}@localhost" for mark in "/?#"),
    ],
)
def test_a_malformed_url_is_refused_without_being_shown(url):
    with pytest.raises(LingxiError, match="REDIS_URL must look like") as refusal:
        checked_url(url)
    assert SECRET not in str(refusal.value)


@pytest.mark.parametrize(
    "url",
    ["redis://localhost", "rediss://me:a%2Fb@[::1]:1/2?ssl_cert_reqs=none", "unix:///a%20b?db=1"],
)
def test_every_form_of_url_is_accepted(url):
    assert checked_url(f" {url}\n") == url


def test_versions_compare_as_numbers():
    assert [is_recent(v) for v in ("", "6.0.16", "6.2.0", "10.0.1")] == [False, False, True, True]
