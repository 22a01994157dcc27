import csv
import json

import pytest

from lingxi_core import traditional
from lingxi_core.errors import InputError
from lingxi_core.evaluation.references import Reference, choose


def saved(tmp_path, poems):
    path = tmp_path / "poems.json"
    path.write_text(json.dumps(poems))
    return path


def test_a_larger_sample_begins_with_the_smaller_whatever_the_files_order(tmp_path):
    poems = [{"title": f"第{n}夜", "text": "灯还亮着\n雨没有停"} for n in range(80)]
    many = choose(saved(tmp_path, poems), 30, seed=0)
    assert choose(saved(tmp_path, poems[::-1]), 4, seed=0) == many[:4]
    assert choose(saved(tmp_path, poems), 4, seed=1) != many[:4]


def test_whole_poems_come_first_and_no_title_twice(tmp_path, human_poems):
    short = [{"title": title, "text": "灯还亮着\n雨没有停"} for title in ("秋天", "灯", "")]
    chosen = choose(saved(tmp_path, short + human_poems), 20, seed=0)
    assert [poem.whole for poem in chosen] == [True] * 6 + [False] * 2


def test_a_traditional_spreadsheet_gives_the_same_poems(tmp_path, reference, human_poems):
    path = tmp_path / "poems.csv"
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        rows = [[f"《{poem['title']}》", poem["text"]] for poem in human_poems]
        csv.writer(file).writerows([["標題", "正文"], *([*map(traditional, r)] for r in rows)])
    assert choose(path, 6, seed=0) == choose(reference, 6, seed=0)


def test_stanzas_keep_one_break_and_lines_without_chinese_go(tmp_path):
    text = "\n 灯还亮着\n\n***\n\n雨没有停\n1999.1\n门开着\n\n"
    poems = [{"title": title, "text": text} for title in ("灯", "雨", "Untitled")]
    chosen = choose(saved(tmp_path, poems), 3, seed=0)
    assert Reference("", ("灯还亮着", "", "雨没有停", "门开着")) in chosen
    assert chosen[0].first(1) == ("灯还亮着",)
    assert chosen[0].first(2) == ("灯还亮着", "", "雨没有停")


def test_too_few_poems(tmp_path, human_poems):
    with pytest.raises(InputError, match="at least 3"):
        choose(saved(tmp_path, [*human_poems[:2], {"title": "a", "text": "no\nChinese"}]), 9, 0)
