"""Logging that keeps secrets out, whichever library writes the line or the traceback."""

import logging
import re
import sys
from types import TracebackType
from urllib.parse import quote

# A bot token's shape, and the password in a URL.
_SECRETS = re.compile(r"\d{5,}(?::|%3A)[\w-]{30,}|(?<=:)[^\s/:@]+(?=@)", re.ASCII)


class RedactingFormatter(logging.Formatter):
    def __init__(self, *secrets: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = [form for secret in secrets if secret for form in (secret, quote(secret))]

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return _SECRETS.sub("[secret]", text)


def configure(level: str, *secrets: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(*secrets))
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    # Below a warning, these write a line for each request, with users' text in it.
    for name in ("httpx", "httpcore", "telegram", "tornado.access", "PIL"):
        logging.getLogger(name).setLevel(logging.WARNING)
    sys.excepthook = _log_uncaught


def _log_uncaught(
    kind: type[BaseException], error: BaseException, traceback: TracebackType | None
) -> None:
    logging.getLogger("bot").critical("Stopped by an error", exc_info=(kind, error, traceback))
