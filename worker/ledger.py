"""A worker's calls to jobs.lua. Each is one round trip, and raises Unavailable if Redis fails."""

from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from redis import ConnectionPool, Redis

from lingxi_core import LingxiError
from worker import layout
from worker.connection import OLDEST_REDIS, OPTIONS, REDIS_ERRORS, explain, is_recent
from worker.contract import Event, Unavailable, WorkerInfo, encode_event


@dataclass(frozen=True)
class Lease:
    job_id: str
    token: str


class Ledger:
    def __init__(self, url: str, name: str, jobs: int, searches: int) -> None:
        self.name = name
        self._limits = (jobs, searches)
        pool = ConnectionPool.from_url(url, max_connections=jobs + 2, **OPTIONS)
        self._redis = Redis.from_pool(pool)
        self._script = self._redis.register_script(layout.SCRIPT)

    def check(self) -> None:
        try:
            server: Any = self._redis.info("server")
        except REDIS_ERRORS as error:
            raise Unavailable(explain(error)) from None
        if not is_recent(version := str(server["redis_version"])):
            raise LingxiError(f"Lingxi needs Redis {OLDEST_REDIS} or later, and this is {version}.")
        self.sweep()

    def claim(self, job_id: str) -> Lease | None:
        """None if the job is not waiting, or this worker has its fill of that kind."""
        lease = Lease(job_id, uuid4().hex)
        return lease if self._call("claim", job_id, lease.token, self.name, *self._limits) else None

    def renew(self, lease: Lease, event: Event | None) -> bool:
        """False if the job was cancelled or has passed to another worker."""
        text = encode_event(event) if event else ""
        return bool(self._call("renew", lease.job_id, lease.token, text))

    def finish(self, lease: Lease, event: Event) -> None:
        self._call("finish", lease.job_id, lease.token, encode_event(event), *self._limits)

    def hand_back(self, lease: Lease) -> None:
        self._call("hand_back", lease.job_id, lease.token)

    def beat(self, info: WorkerInfo) -> None:
        self._call("beat", self.name, info.model_dump_json(), *self._limits)

    def sweep(self) -> None:
        self._call("sweep")

    def leave(self) -> None:
        self._call("leave", self.name)

    def _call(self, *arguments: str | int) -> object:
        try:
            return self._script(args=arguments)
        except REDIS_ERRORS as error:
            raise Unavailable(explain(error)) from None
