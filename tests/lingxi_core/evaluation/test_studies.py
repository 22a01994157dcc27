"""Each study's verdicts on records made by hand, so that every check is seen to fail too."""

import json
import math
import random
from collections import Counter

import pytest
from pytest import approx

from lingxi_core import Request
from lingxi_core.decoding.search.graph import FINISH, START, Arc, Graph
from lingxi_core.evaluation.paths import random_paths
from lingxi_core.evaluation.plan import Plan
from lingxi_core.evaluation.studies import alternatives, copying, form, ladders, samplers
from lingxi_core.evaluation.trials import Record, Run, Text, Trial

POEM = ["璐边的月光", "风吹过大海", "我回到故乡", "等一个人来"]
RHYMED = {"rhyme": "唐", "scheme": "ABAB"}


def text(lines=("山",), tokens=(), perplexity=10):
    return Text(lines=lines, tokens=tokens, surprise=math.log(perplexity))


def run(method, *titles, found=0):
    records = [Record(texts=texts, found=found) for texts in titles]
    return Run(method, "", [Trial(kind="poem", request=Request())] * len(records), records)


def values(table, name):
    return [estimate.value for estimate in table.column(name)]


@pytest.mark.parametrize(
    ("check", "options", "spoiled", "left"),
    [
        ("line count", {}, POEM[:3], 0),
        ("initials", {"acrostic": "璐风"}, ["路边的月光", *POEM[1:]], 0),
        ("every keyword", {"keywords": "大海,故乡"}, ["风吹过大", "海边是故乡"], 0),
        ("class of A", RHYMED, ["一个人旅行", *POEM[1:]], 0.5),
        ("B agrees, unlike A", RHYMED, [*POEM[:3], "等一个人走"], 0),
        ("B agrees, unlike A", RHYMED, ["月光", "远方", "故乡", "海洋"], 0),
        ("no rhyme twice", RHYMED, [*POEM[:2], "故乡的阳光", POEM[3]], 0),
        ("exact length", {"length": 5}, [*POEM[:3], "等人来"], 0),
        ("longest line", {"longest": 5}, [*POEM[:3], "等一个人回来"], 0),
    ],
)
def test_each_form_check_tells_kept_from_broken(check, options, spoiled, left):
    request = Request(lines=4, **options)
    verdicts = [form.checks([(request, lines)])[check].value for lines in (POEM, spoiled, [])]
    assert verdicts == [1, left, 0]


def test_a_ladders_step_is_compared_with_the_one_below_it():
    def step(method, *perplexities):
        return run(method, *([text(perplexity=p)] for p in perplexities))

    [table] = ladders.tables([step("a", 10, 40), step("a", 20, 80), step("b", 5, 5)], None)
    assert values(table, "perplexity") == approx([20, 40, 5])
    assert values(table, "ratio_to_calmer") == approx([math.nan, 2, math.nan], nan_ok=True)
    assert table.column("ratio_to_calmer")[1] == approx((2, 2, 2))


def test_repeats_are_of_word_pairs_within_lines():
    looping, fresh = text(tokens=(70, 71, 5, 70, 71, 5)), text(tokens=(70, 71, 5, 70, 72, 5))
    [table] = ladders.tables([run("a", [looping], [fresh])], None)
    assert (values(table, "repeats"), values(table, "loops")) == ([0.25], [0.5])


def test_a_sampler_is_compared_with_nucleus_at_its_own_perplexity():
    def point(method, perplexity, *tokens):
        return run(method, *[[text(tokens=tokens, perplexity=perplexity)]] * 3)

    runs = [
        point("nucleus", 10, 70, 70, 70),  # half of its pairs repeat
        point("nucleus", 40, 70, 71, 72),
        point("top-k", 20, 70, 71, 72),
        point("top-k", 90, 70, 70, 70),  # beyond nucleus, so left out
    ]
    _, gaps = samplers.tables(runs, None)
    assert values(gaps, "repeats") == approx([-0.25])


def test_alternatives_are_held_to_their_targets():
    def poems(firsts, perplexity):
        return [text((first, *["大海"] * 7), perplexity=perplexity) for first in firsts]

    apart = ("春天", "夏夜", "秋水", "冬雪", "黄昏")
    runs = [
        run("ns-fh", poems(apart, 20)),
        run("beam", poems(["春天"] * 5, 5), found=10),
        run("best-k", poems(apart, 10), found=35),
    ]
    [table] = alternatives.tables(runs, None)
    assert values(table, "five_openings") == [1, 0, 1]
    assert values(table, "overlap") == approx([1 / 3, 1, 1 / 3])
    assert values(table, "ratio_to_samples") == approx([1, 0.25, 0.5])
    assert values(table, "times_beam")[1:] == approx([1, 3.5])


def test_copies_are_found_whatever_their_marks_and_script(tmp_path, folder):
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text(json.dumps({"title": "燈", "text": "那盞燈，在雨裡亮了一整夜\n門一直開著"}))
    lines = ("那盏灯在雨里，亮了一整夜", "那盏灯在风里亮了一整夜", "门一直开着", "灯")
    [table] = copying.tables([run("a", [text(lines)])], Plan(folder, [], 3, 3, corpus=corpus))
    assert (values(table, "long_copied"), values(table, "short_copied")) == ([0.5], [1])


def test_every_path_of_a_lattice_is_drawn_as_often_as_any_other():
    graph = Graph()
    middle, dead_end = graph.add_state(), graph.add_state()
    for source, name, target in [
        *((START, "a", FINISH), (START, "b", middle), (START, "c", dead_end)),
        *((middle, name, FINISH) for name in "xyz"),
    ]:
        graph.add_arc(source, Arc(ord(name), name, 0.0, target))
    paths = random_paths(graph, random.Random(0), 2000)
    drawn = Counter("".join(arc.text for arc in path) for path in paths)
    assert drawn == approx(dict.fromkeys(("a", "bx", "by", "bz"), 500), abs=70)
