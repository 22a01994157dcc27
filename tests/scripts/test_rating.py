import json
import subprocess
import sys

from tests.services import ROOT


def rating(*arguments):
    command = [sys.executable, ROOT / "scripts/rating.py", *arguments]
    return subprocess.run(command, capture_output=True, check=True, text=True).stdout


def test_sheets_hide_the_source_and_marks_find_it_again(tmp_path):
    for source, line in (("new", "好"), ("old", "差")):
        row = json.dumps({"title": "雪", "lines": [line, "", "风"], "request": {"drafts": 8}})
        (tmp_path / f"{source}.jsonl").write_text(f"{row}\n" * 60)
    rating("sheets", tmp_path / "round", *sorted(tmp_path.glob("*.jsonl")))
    for sheet in (tmp_path / "round").glob("sheet-*.txt"):
        rows = [row.split() for row in sheet.read_text("utf-8").splitlines()]
        assert {text for _, text in rows} == {"《雪》①好②风", "《雪》①差②风"}
        marks = [f"{number} {'4 0' if '好' in text else '2 1'}" for number, text in rows]
        sheet.with_name(sheet.name.replace("sheet", "marks")).write_text("\n".join(marks))
    assert rating("marks", tmp_path / "round").splitlines()[1:] == [
        "| new | 60 | 4.00 | 0.00 | 100% | 0% |",
        "| old | 60 | 2.00 | 0.00 | 0% | 50% |",
    ]
    rows = map(json.loads, (tmp_path / "round/rated.jsonl").read_text("utf-8").splitlines())
    found = {(row["text"], row["drafts"], *row["faulty"]) for row in rows}
    assert found == {("好\n\n风", 8), ("差\n\n风", 8, 1)}
