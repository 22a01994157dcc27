"""A stored lattice, drawn with one of its poems marked."""

from collections.abc import Sequence


from bot.pictures.card import ONE_AT_A_TIME
from bot.storage.records import Choices
from lingxi_core import Poem, Result
from lingxi_core.result import Edge
from lingxi_core.text.normalise import canonical, han_only


def path_of(poem: Poem, edges: Sequence[Edge]) -> tuple[int, ...]:
    """The edges that spell the poem, by index. Empty if it leaves the part that is drawn."""
    texts = [_letters(edge.text) for edge in edges]
    sources = {edge.source for edge in edges}
    walks: list[tuple[int, str, tuple[int, ...]]] = [(0, _letters(poem.text), ())]
    while walks:
        node, rest, path = walks.pop()
        if not rest and node not in sources:
            return path
        walks += [
            (edge.target, rest[len(texts[index]) :], (*path, index))
            for index, edge in enumerate(edges)
            if edge.source == node and rest.startswith(texts[index])
        ]
    return ()


def _letters(text: str) -> str:
    return han_only(canonical(text))


def path_picture(choices: Choices, index: int) -> bytes:
    from lingxi_core.drawing import lattice_png

    draft = choices.drafts[index]
    path = path_of(draft.poem, choices.lattice)
    edges = [
        edge.model_copy(update={"best": number in path}) if index else edge
        for number, edge in enumerate(choices.lattice)
    ]
    result = Result(
        request=draft.request,
        ladder=draft.ladder,
        poems=(draft.poem,),
        found=choices.found,
        lattice=tuple(edges),
    )
    with ONE_AT_A_TIME:
        return lattice_png(result)
