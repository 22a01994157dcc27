"""Settings of a worker, from the environment or a .env file in the working folder."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, SecretStr

from lingxi_core.settings import Settings

LogLevel = Annotated[
    Literal["debug", "info", "warning", "error"],
    BeforeValidator(lambda value: str(value).strip().lower()),
]


class WorkerSettings(Settings):
    redis_url: SecretStr | None = None
    # Shown in the queue's status. The default is the host's name; a random suffix is added.
    lingxi_worker_name: str | None = Field(default=None, max_length=64)
    # Jobs batched at once, and how many of them may be searches.
    lingxi_worker_jobs: int = Field(default=32, ge=1, le=1024)
    lingxi_worker_searches: int = Field(default=4, ge=1, le=1024)
    # Seconds that running jobs get after SIGTERM, before they go back to the queue.
    lingxi_worker_drain: float = Field(default=8, ge=0, le=3600)
    lingxi_log_level: LogLevel = "info"
