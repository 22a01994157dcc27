"""The `lingxi-worker` command."""

import argparse
import logging
import signal
import sys
import warnings
from importlib.metadata import version

from lingxi_core import LingxiError
from worker.settings import WorkerSettings

DESCRIPTION = """\
Run one Lingxi worker. It loads the model and writes the poems that the bot queues
in Redis. Any number of workers, on any machines, can share one queue.

Settings come from the environment, or from a .env file in the working folder:

  REDIS_URL               the bot's Redis, such as redis://:password@host:6379/0
  LINGXI_MODEL            a model folder (default: the shipped model)
  LINGXI_DEVICE           auto, cpu, cuda or cuda:N (auto: CUDA when present)
  LINGXI_PRECISION        auto, int8 or float
  LINGXI_WORKER_JOBS      jobs batched at once ({lingxi_worker_jobs})
  LINGXI_WORKER_SEARCHES  how many of them may be searches ({lingxi_worker_searches})
  LINGXI_WORKER_DRAIN     seconds that running jobs get at a stop ({lingxi_worker_drain})
  LINGXI_WORKER_NAME      its name in the queue's status (default: the host's)
  LINGXI_LOG_LEVEL        debug, info, warning or error ({lingxi_log_level})

SIGTERM or Ctrl-C lets running jobs finish. A second one hands them back at once.
"""


def main() -> None:
    _parse_arguments()
    # Until the worker takes jobs there is nothing to drain. A container's first process would
    # ignore a signal that has no handler.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: sys.exit(0))
    try:
        settings = WorkerSettings.load()
        _set_up_logging(settings.lingxi_log_level)
        # Imported late, so that --help need not wait for Celery.
        from worker.service import serve

        sys.exit(serve(settings))
    except LingxiError as error:
        sys.exit(str(error))


def _parse_arguments() -> None:
    defaults = {name: field.default for name, field in WorkerSettings.model_fields.items()}
    parser = argparse.ArgumentParser(
        prog="lingxi-worker",
        description=DESCRIPTION.format(**defaults),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=version("lingxi"))
    # The usual complaint would repeat the argument, which may be a URL with its password.
    if parser.parse_known_args()[1]:
        parser.error("there are no arguments; --help lists the settings")


def _set_up_logging(level: str) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    # Only our own lines get more detailed: Celery's would show users' text.
    for name in ("worker", "lingxi_core"):
        logging.getLogger(name).setLevel(level.upper())
    # The heartbeat reports an outage once, where Celery would on every try.
    logging.getLogger("celery.worker.consumer.consumer").addFilter(
        lambda record: "Cannot connect to" not in str(record.msg)
    )
    warnings.filterwarnings("ignore", category=PendingDeprecationWarning, module="celery")
