import pytest

from lingxi_core.decoding.guards import Guards


@pytest.mark.parametrize(
    ("word", "hanging"),
    [("把", True), ("变成", True), ("有时候", True), ("完成", False), ("时候", False)],
)
def test_a_poem_does_not_end_on_a_word_that_needs_another(word, hanging):
    assert Guards((), ()).dangles(word) is hanging
