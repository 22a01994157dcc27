"""A worker's life: check Redis, load the model, serve, drain."""

import gc
import logging
import secrets
import signal
from contextlib import closing
from typing import TYPE_CHECKING

import lingxi_core
from lingxi_core import Request
from worker import app
from worker.contract import WorkerInfo
from worker.heartbeat import Heartbeat
from worker.ledger import Ledger
from worker.runner import Runner
from worker.settings import WorkerSettings

if TYPE_CHECKING:
    from lingxi_core import Poet

log = logging.getLogger(__name__)


def serve(settings: WorkerSettings) -> int:
    """Returns the exit status, or raises LingxiError if the worker cannot start."""
    url = settings.required_url()
    ledger = _open_ledger(url, settings)
    ledger.check()
    with closing(_load_poet(settings)) as poet:
        runner = Runner(poet, ledger)
        heartbeat = Heartbeat(ledger, lambda: _describe(ledger.name, poet))
        _drain_on_signals(runner, heartbeat, settings.lingxi_worker_drain)

        def on_ready() -> None:
            # What is loaded by now stays, and the collector need not pause the engine to scan it.
            gc.freeze()
            log.info("Worker %s is ready, on %s in %s.", ledger.name, poet.device, poet.precision)
            heartbeat.start()

        status = app.consume(app.create_app(url, settings.lingxi_worker_jobs, runner.run), on_ready)
        heartbeat.stop()
        if heartbeat.is_alive():
            heartbeat.join()
    log.info("Worker %s has stopped.", ledger.name)
    return status


def _open_ledger(url: str, settings: WorkerSettings) -> Ledger:
    # A restarted worker must not be taken for its dead self, whose leases are still running.
    name = f"{settings.lingxi_worker_name}-{secrets.token_hex(3)}"
    jobs = settings.lingxi_worker_jobs
    # Searches always leave a thread for a plain poem, if there are two.
    return Ledger(url, name, jobs, searches=min(settings.lingxi_worker_searches, max(jobs - 1, 1)))


def _load_poet(settings: WorkerSettings) -> "Poet":
    poet = lingxi_core.Poet.load(
        settings.lingxi_model,
        device=settings.lingxi_device,
        precision=settings.lingxi_precision,
        blocked=settings.read_blocklist().words,
    )
    # Pay for whatever loads on first use before any user has to.
    poet.submit(Request(title="送给张璐的春天", lines=2, drafts=1, seed=0)).result()
    return poet


def _describe(name: str, poet: "Poet") -> WorkerInfo:
    stats = poet.stats()
    return WorkerInfo(
        name=name,
        device=poet.device,
        precision=poet.precision,
        jobs=stats.jobs,
        tokens=stats.tokens,
    )


def _drain_on_signals(runner: Runner, heartbeat: Heartbeat, seconds: float) -> None:
    # A second signal ends the wait.
    waits = iter([seconds])

    def drain(*_: object) -> None:
        runner.drain(next(waits, 0))
        app.stop_consuming()
        heartbeat.stop()

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, drain)
