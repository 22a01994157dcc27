import pytest

from lingxi_core.decoding.guards import Guards


@pytest.mark.parametrize(
    "line",
    [
        "我想 把",
        "雪 变成",
        "有时候",
        "你回来的 时候",
        "如果明天 下雪",
        "我看见 一朵",
        "风会把 你",
        "愿你的每个 黄昏",
    ],
)
def test_a_poem_does_not_end_in_mid_sentence(line):
    assert Guards((), ()).dangles(line.replace(" ", ""), line.split()[-1])


@pytest.mark.parametrize("line", ["终于 完成", "正是 时候", "如果下雪我就 回来", "当年的 月亮"])
def test_a_finished_sentence_may_end_it(line):
    assert not Guards((), ()).dangles(line.replace(" ", ""), line.split()[-1])


@pytest.mark.parametrize("title", ["奶奶八十大寿", "奶奶80岁"])
def test_a_titles_number_is_copied_whole_or_left_out(title):
    guards = Guards((), (), title)
    assert [guards.rejects((), f"您走过{n}年") for n in ("八十", "一", "六十", "八")] == [
        *(False, False),
        *(True, True),
    ]
    assert Guards((), (), "结婚一周年").rejects((), "三周年快乐")
    assert not Guards((), (), f"{title}\n十八岁").rejects((), "您新的一岁还像十八岁")
    assert not Guards((), (), "奶奶").rejects((), "您走过六十年")


def test_a_wrong_number_is_stopped_at_its_word_so_that_the_line_can_go_another_way():
    guards = Guards((), (), "八十八岁")
    assert not any(map(guards.miscounts, ["您八", "您八十", "您八十八", "您八十八岁"]))
    assert all(map(guards.miscounts, ["您六十", "您八十岁", "您八岁"]))
