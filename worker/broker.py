"""Celery's connection to Redis."""

import logging
from queue import Empty
from typing import Any
from uuid import uuid4

import kombu
from kombu.transport import redis as kombu_redis
from redis.connection import parse_url

from worker import layout
from worker.connection import OPTIONS

log = logging.getLogger(__name__)


def transport_options(url: str) -> dict[str, Any]:
    return {
        "url": url,
        "global_keyprefix": layout.PREFIX,
        "sep": ":",
        "priority_steps": layout.LANES,
        # Leases in jobs.lua recover jobs. Celery's visibility timeout cannot tell a dead worker
        # from a slow one, and costs two more round trips a job.
        "ack_emulation": False,
        "health_check_interval": 5,
    }


class _Channel(kombu_redis.Channel):  # type: ignore[misc]
    # A message that is dropped is sent again by `offer` in jobs.lua.
    do_restore = False
    connection_class: type

    def _connparams(self, asynchronous: bool = False) -> dict[str, Any]:
        """Reads the URL as redis-py does, since kombu's dialect differs in sockets and TLS.

        Celery logs its broker's address, and this way the address that it knows is empty.
        """
        params = parse_url(self.connection.client.transport_options["url"])
        self.connection_class = params.pop("connection_class", self.connection_class)
        watched = super()._connparams(asynchronous)["connection_class"]
        return {**OPTIONS, "db": 0, "connection_class": watched, **params}

    def _brpop_read(self, **options: Any) -> Any:
        try:
            return super()._brpop_read(**options)
        except (ValueError, TypeError, AttributeError) as error:
            log.warning(
                "Dropped a queue entry that is no Celery message (%s).", type(error).__name__
            )
            raise Empty from None


class _Transport(kombu_redis.Transport):  # type: ignore[misc]
    Channel = _Channel

    def _deliver(self, message: dict[str, Any], queue: str) -> None:
        # A worker counts its jobs by their tags, so a message sent twice needs two.
        message["properties"]["delivery_tag"] = uuid4().hex
        super()._deliver(message, queue)


class Connection(kombu.Connection):  # type: ignore[misc]
    def __init__(self, *_: Any, transport_options: dict[str, Any], **__: Any) -> None:
        super().__init__(transport=_Transport, transport_options=transport_options)

    def ensure_connection(self, *args: Any, **options: Any) -> Any:
        # Celery's own pauses grow to 30 s, long after Redis is back.
        steady = {"interval_start": 1, "interval_step": 0, "interval_max": 1}
        return super().ensure_connection(*args, **options | steady)
