import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingxi_core import traditional
from lingxi_core.text.normalise import simplify

RIGHT = [
    "走了幾十里，一隻隻，一個中年人，皮膚發燙，雪白發亮，知道了如何，淚始乾，眼神裡",
    "輸入一個中文題目",
    "她的頭髮，一碗麵，湖面，皇后，以後，樹幹，乾淨，若干，千里之外，人海裡，香格里拉",
    "這只是風，那隻鳥，週一只想睡覺，多半只是，千萬隻手，瞭如指掌，回歸，娘家",
    "小船繫在岸邊，魚兒游過橋，遠遊，一片松樹林，鬆開手，鐘聲，鍾情，日曆，歷史，複雜，往復",
]


@pytest.mark.parametrize("text", RIGHT)
def test_each_word_takes_its_own_form(text):
    assert traditional(simplify(text)) == text


def test_all_but_han_characters_stay():
    assert traditional("<b>发现</b> 3个 {x}\n𠮷，") == "<b>發現</b> 3個 {x}\n𠮷，"


@settings(derandomize=True, max_examples=50)
@given(st.text("一只里发干面后个了白头系游松，a", max_size=30))
def test_every_character_keeps_its_place(text):
    assert simplify(traditional(text)).replace("乾", "干").replace("瞭", "了") == text
