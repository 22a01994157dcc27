import pytest

from lingxi_core.text.names import impersonal
from lingxi_core.text.numerals import stated


@pytest.mark.parametrize(
    ("title", "read"),
    [
        ("送给张璐", "送给你"),
        ("寫給張曉璐", "写给你"),
        ("张璐我爱你", "我爱你"),
        ("张璐的生日", "你的生日"),
        ("李婷", "送给你"),
        ("致欧阳娜娜", "致你"),
        ("给女儿张璐", "给女儿"),
        ("雨涵加油", "加油"),
        ("黄丽华的婚礼", "你的婚礼"),
        ("梦见周雨桐", "梦见你"),
        ("第100次日落", "第一百次日落"),
        ("2个人", "两个人"),
        ("祝李航新婚快乐", "祝你新婚快乐"),
        ("祝王老师节日快乐", "祝老师节日快乐"),
        ("2027年的第一场雪", "第一场雪"),
        ("写给１８岁的自己", "写给十八岁的自己"),
    ],
)
def test_the_model_reads_a_title_without_its_names_and_digits(folder, title, read):
    assert impersonal(title, folder.vocabulary.ids) == read


@pytest.mark.parametrize(
    "title",
    [
        "黄鹂",
        "瑜伽",
        "婵娟",
        "瑶池",
        "李花",
        "柳絮飞时",
        "谢谢老师",
        "白露",
        "李白",
        "老公的生日",
        "丁香花的小巷",
        "叶落知秋",
        "祝老师生日快乐",
    ],
)
def test_other_words_are_no_names(folder, title):
    assert impersonal(title, folder.vocabulary.ids) == title


def test_a_stated_number_is_an_age_a_date_or_a_large_one():
    assert stated("八十大寿，三月，七岁，2027") == {"八十", "三", "七", "2027"}
    assert stated("一年，两只鸟，三两声，一一落下，千百回，两月光") == set()
