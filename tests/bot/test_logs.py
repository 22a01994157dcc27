import logging
import sys

from bot.logs import RedactingFormatter

TOKEN = "123456789:AAE-abcdefghijklmnopqrstuvwxyz_01234"


def test_no_secret_survives_in_a_message_or_a_traceback():
    try:
        raise ValueError(f"POST /bot{TOKEN}/getMe, /bot1%3Ashort, redis://:hunter2@host/0")
    except ValueError:
        record = logging.LogRecord("x", 40, "", 0, "token %s", ("1:short",), sys.exc_info())
    text = RedactingFormatter("1:short").format(record)
    assert "token [secret]" in text
    assert "POST /bot[secret]/getMe, /bot[secret], redis://:[secret]@host/0" in text
    assert not any(secret in text for secret in (TOKEN, "1:short"))
