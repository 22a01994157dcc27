"""Where jobs live in Redis. jobs.lua holds the same names, and docs/workers.md lists the keys."""

import base64
import json
from importlib.resources import files
from typing import Any

PREFIX = "lingxi:v1:"
# Announces the id of each job whose stream has grown.
NEWS = PREFIX + "news"
QUEUE = "queue"
LANES = [1, 2, 3]
TASK = "lingxi.write"
SCRIPT = files("worker").joinpath("jobs.lua").read_text(encoding="utf-8")


def celery_message(job_id: str, payload: dict[str, Any]) -> str:
    """A call of the task, in version 2 of Celery's message protocol.

    Celery's own sender blocks, and could not push the message in the same atomic step that
    records the job.
    """
    body = json.dumps([[payload], {}, {}])
    # The stand-in for the arguments keeps users' text out of Celery's log lines.
    headers = {"lang": "py", "task": TASK, "id": job_id, "argsrepr": "(…)", "kwargsrepr": "{}"}
    properties = {
        "correlation_id": job_id,
        "delivery_tag": job_id,
        "delivery_info": {"exchange": "", "routing_key": QUEUE},
        "body_encoding": "base64",
    }
    return json.dumps(
        {
            "body": base64.b64encode(body.encode()).decode(),
            "content-type": "application/json",
            "content-encoding": "utf-8",
            "headers": headers,
            "properties": properties,
        }
    )
