import json
import logging
import sys

import pytest
from pydantic import BaseModel

from worker.logs import JsonFormatter, RedactingFormatter, fields, secrets_of
from worker.settings import ServiceSettings

TOKEN = "123456789:AAE-abcdefghijklmnopqrstuvwxyz_01234"


class Count(BaseModel):
    lines: int


def record_of(fail, message="failed", *arguments, logger="bot.x"):
    try:
        fail()
    except ValueError:
        return logging.LogRecord(logger, 40, "", 0, message, arguments, sys.exc_info())


def raising(text):
    def fail():
        raise ValueError(text)

    return fail


@pytest.mark.parametrize("kind", [RedactingFormatter, JsonFormatter])
def test_no_secret_survives_in_a_message_or_a_traceback(kind):
    error = raising(f"POST /bot{TOKEN}/getMe, /bot1%3Ashort, redis://:hunter2@host/0")
    text = kind("1:short").format(record_of(error, "token %s", "1:short"))
    assert "token [secret]" in text
    assert "POST /bot[secret]/getMe, /bot[secret], redis://:[secret]@host/0" in text


@pytest.mark.parametrize("url", ["redis://:hunter%402@host", "unix:///r.sock?password=hunter%402"])
def test_a_password_is_hidden_outside_its_url_too(url):
    formatter = RedactingFormatter(*secrets_of(ServiceSettings(redis_url=url)))
    assert "hunter" not in formatter.format(record_of(raising("AUTH hunter@2 hunter%402")))


@pytest.mark.parametrize("fail", [raising("no 私信"), lambda: Count(lines="dear 私信")])
def test_what_an_error_or_a_library_quotes_is_left_out(fail):
    record = record_of(fail, "got %s", json.dumps("私信"), logger="telegram")
    text = RedactingFormatter().format(record)
    assert 'got "[text]"' in text
    assert not any(part in text for part in ("私", "u79c1", "'dear"))


def test_a_json_line_has_its_fields_and_stays_one_line():
    record = record_of(raising("two\nlines"))
    vars(record).update(fields(job="7", seconds=0.5))
    (line,) = JsonFormatter().format(record).splitlines()
    assert json.loads(line).items() >= {"level": "error", "job": "7", "seconds": 0.5}.items()
    assert json.loads(line)["traceback"].endswith("ValueError: two\nlines")
