import json
import subprocess
import sys
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingxi_core import InputError, LingxiError, Poem, Request, Result
from tests.services import clean_env
from worker import contract
from worker.contract import Failed, Finished, Job, Progressed, Requeued, Started

REQUEST = Request(title="<渡口>", q=0.4, keywords="灯 雪", given="风停了\n\n船还在", seed=2**63 - 1)
POEM = Poem(title="渡口", lines=("风停了", "", "船还在"), seed=2**63 - 1, perplexity=float("inf"))
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)
quick = settings(derandomize=True, max_examples=50, deadline=None, database=None)


def test_a_job_survives_json():
    job = Job(request=REQUEST, timeout=5)
    assert Job.from_payload(json.loads(json.dumps(job.payload()))) == job


@pytest.mark.parametrize(
    "event",
    [
        Started(attempt=2),
        Progressed(lines=("风停了", ""), done=0.5),
        Requeued(),
        Finished(result=Result(request=REQUEST, ladder=(0.1, 0.2), poems=(POEM,)), seconds=0.3),
        Failed.from_input_error(InputError("No room for {word}.", word="{灯}")),
    ],
)
def test_an_event_survives_json(event):
    assert contract.decode_event(contract.encode_event(event)) == event


def test_version_1_stays_readable():
    job = Job.from_payload({"v": 1, "request": {"title": "渡口", "lines": 4}, "timeout": 9})
    assert job == Job(request=Request(title="渡口", lines=4), timeout=9)
    event = contract.decode_event(
        '{"v": 1, "kind": "finished", "seconds": 1, "result": {"request": {"title": "雪"},'
        '"ladder": [1], "poems": [{"title": "雪", "lines": ["白"], "seed": 1, "perplexity": 2}]}}'
    )
    assert event.result.poems[0].lines == ("白",)


@pytest.mark.parametrize(
    "text", ['{"v": 2, "kind": "started"}', '{"v": 1, "kind": "new"}', "[]", "{", "[" * 100_000]
)
def test_an_unreadable_event_is_a_failure(text):
    assert contract.decode_event(text) == Failed(reason="version")


def test_every_reason_has_a_sentence():
    assert all(Failed(reason=reason).message.endswith(".") for reason in get_args(contract.Reason))


@quick
@given(st.dictionaries(st.sampled_from(list(Request.model_fields)), JSON, max_size=3) | JSON, JSON)
def test_any_payload_is_read_or_refused(options, timeout):
    for payload in ({"v": 1, "request": options}, {"v": 1, "request": {}, "timeout": timeout}):
        try:
            job = Job.from_payload(payload)
        except (LingxiError, ValueError):
            continue
        assert 0 < job.timeout <= contract.MAX_SECONDS


@quick
@given(st.sampled_from(["started", "progressed", "finished", "failed"]) | JSON, JSON)
def test_any_event_is_read(kind, value):
    fields = dict.fromkeys(["attempt", "lines", "result", "reason"], value)
    event = contract.decode_event(json.dumps({"v": 1, "kind": kind, **fields}))
    assert isinstance(event, contract.Event)


def test_the_client_loads_neither_celery_nor_torch():
    code = "import sys, worker.client; print({'celery', 'torch', 'thulac'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], env=clean_env()) == b"set()\n"
