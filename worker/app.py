"""The Celery app: one task, run by a pool of threads that all feed the same poet."""

from collections.abc import Callable
from typing import Any

from celery import Celery
from celery.worker import state

from worker import broker, layout


def create_app(url: str, threads: int, run: Callable[[str, object], None]) -> Celery:
    app = Celery("lingxi", set_as_current=False, fixups=[])
    app.conf.update(
        broker_transport_options=broker.transport_options(url),
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        accept_content=["json"],
        task_default_queue=layout.QUEUE,
        task_ignore_result=True,
        # Together, these take no job from the queue before a thread is free for it.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        worker_pool="threads",
        worker_concurrency=threads,
        worker_enable_remote_control=False,
        worker_disable_rate_limits=True,
    )
    app.amqp.Connection = broker.Connection

    def write(task: Any, payload: object) -> None:
        run(task.request.id, payload)

    app.task(name=layout.TASK, bind=True, shared=False)(write)
    return app


def consume(app: Celery, on_ready: Callable[[], None]) -> int:
    """Run jobs until `stop_consuming`, wait for those that are running, and return a status."""
    # The pool's threads look for their task in the default app.
    app.set_default()
    controller = app.WorkController(
        ready_callback=lambda _: on_ready(),
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    )
    controller.start()
    return int(controller.exitcode or 0)


def stop_consuming() -> None:
    """Safe in a signal handler. Celery reads the value as its exit status."""
    state.should_stop = 0
