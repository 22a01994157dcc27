"""How both sides read REDIS_URL, and what they say when Redis fails. Neither shows the URL."""

from typing import Any
from urllib.parse import urlsplit

from redis import exceptions
from redis.connection import parse_url

from lingxi_core import LingxiError

REDIS_ERRORS = (exceptions.RedisError, OSError)
OPTIONS: dict[str, Any] = {
    "socket_timeout": 5,
    "socket_connect_timeout": 3,
    "decode_responses": True,
    "protocol": 2,
}


def checked_url(url: str) -> str:
    url = url.strip()
    if not _is_usable(url):
        raise LingxiError(
            "REDIS_URL must look like redis://:password@host:6379/0, rediss://… or unix:///path, "
            "with any of / ? # @ in the password percent-encoded."
        )
    return url


def _is_usable(url: str) -> bool:
    try:
        options, parts = parse_url(url), urlsplit(url)
    except ValueError:
        return False
    # A bare / ? or # in a password would make part of it pass for the host, and so be logged.
    if "@" in parts.query or parts.fragment:
        return False
    if parts.scheme == "unix":
        return "path" in options
    return "host" in options and ("db" in options or not parts.path.strip("/"))


def explain(error: Exception) -> str:
    if isinstance(error, exceptions.AuthenticationError):
        return "Redis refused the password in REDIS_URL."
    if isinstance(error, exceptions.BusyLoadingError):
        return "Redis is still loading its data."
    if isinstance(error, exceptions.ResponseError):
        return f"Redis refused a command: {str(error).splitlines()[0][:200].rstrip('.')}."
    return "Redis cannot be reached: check that it is running and that REDIS_URL names it."
