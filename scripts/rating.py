"""Blind rating by corpus/rating.md: make sheets of shuffled poems, then read the marks back.

    python scripts/rating.py sheets DIR new.jsonl old.jsonl ...   # from `lingxi poem --json`
    python scripts/rating.py marks DIR

A rater reads DIR/sheet-N.txt, and nothing else there, and writes DIR/marks-N.txt, or several
such as marks-N-b.txt. `marks` prints each file's scores and writes DIR/rated.jsonl.
"""

import json
import random
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean, stdev
from typing import Any

Poem = dict[str, Any]
SHEET, KEY = 100, "key.json"
CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"


def read_poems(path: Path) -> list[Poem]:
    poems = []
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        text = row.get("text") or "\n".join(row["lines"])
        drawn = {name: row.get("request", {}).get(name) for name in ("style", "drafts", "q")}
        known = {name: value for name, value in drawn.items() if value is not None}
        poems.append({"source": path.stem, "title": row["title"], "text": text, **known})
    return poems


def verses(poem: Poem) -> list[str]:
    return [line for line in poem["text"].split("\n") if line]


def write_sheets(folder: Path, files: list[Path]) -> None:
    poems = [poem for path in files for poem in read_poems(path)]
    random.Random(0).shuffle(poems)
    folder.mkdir(parents=True)
    (folder / KEY).write_text(json.dumps(poems))
    rows = [
        f"{number} 《{poem['title']}》"
        + "".join(mark + line for mark, line in zip(CIRCLED, verses(poem), strict=False))
        for number, poem in enumerate(poems, 1)
    ]
    for start in range(0, len(rows), SHEET):
        sheet = folder / f"sheet-{start // SHEET + 1}.txt"
        sheet.write_text("\n".join(rows[start : start + SHEET]) + "\n", "utf-8")


def read_marks(folder: Path) -> dict[int, list[Poem]]:
    """Each poem's ratings. One digit is one line, so faults past the ninth line cannot be named."""
    poems, rated = json.loads((folder / KEY).read_text()), defaultdict(list)
    for path in sorted(folder.glob("marks-*.txt")):
        for row in filter(None, map(str.split, path.read_text("utf-8").splitlines())):
            number, score, *faults = row
            poem = poems[int(number) - 1]
            faulty = sorted({int(n) for n in "".join(faults)} & {*range(1, len(verses(poem)) + 1)})
            rated[int(number)].append(poem | {"score": int(score), "faulty": faulty})
    return rated


def report(folder: Path) -> None:
    rated, by_source = read_marks(folder), defaultdict(list)
    for ratings in rated.values():
        by_source[ratings[0]["source"]].append(ratings)
    print("| Poems | Count | Mean | Standard error | Scored 4 or 5 | Faulty lines |")
    for source, poems in sorted(by_source.items()):
        scores = [mean(one["score"] for one in ratings) for ratings in poems]
        good = mean(mean(one["score"] >= 4 for one in ratings) for ratings in poems)
        faulty = mean(len(one["faulty"]) / len(verses(one)) for each in poems for one in each)
        figures = f"{mean(scores):.2f} | {stdev(scores) / len(scores) ** 0.5:.2f}"
        print(f"| {source} | {len(poems)} | {figures} | {good:.0%} | {faulty:.0%} |")
    rows = (json.dumps(one, ensure_ascii=False) for ratings in rated.values() for one in ratings)
    (folder / "rated.jsonl").write_text("".join(row + "\n" for row in rows), "utf-8")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["sheets", folder, *files] if files:
            write_sheets(Path(folder), [Path(file) for file in files])
        case ["marks", folder]:
            report(Path(folder))
        case _:
            sys.exit(__doc__)
