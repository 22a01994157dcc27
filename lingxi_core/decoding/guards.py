"""What a good poem does not do: stutter, repeat a line, copy one, or stop in mid-thought."""

import re
from collections.abc import Container, Iterable

from lingxi_core.text import numerals
from lingxi_core.text.normalise import canonical
from lingxi_core.text.words import MARKS

# Anything three times running, a phrase twice running, or a doubled particle.
_STUTTER = re.compile(r"(.+)\1\1|(.{3,})\2|([的了着是和把被与在])\3")
# A refrain may come back, but not one as long as this.
_ECHO = 7
_DANGLING = re.compile(
    "[的地得和与或而把被将在从向对给让使像如是就却但也都又还才于以为之当比跟这那一]"
    "|[一这那][个些]|因为|所以|[但可而于只]是|如果|虽然|仿佛|[好就]像|以及|或者|然后"
    "|[只还]有|为了|如同|已经|正在|那么|可以|[而并]且|甚至|即使|尽管"
    # These often end a line of the training poems, and all but never the last.
    "|[个到能敢般]|[就还总]是|[想感直回]到|[变形]成|[发露伸]出|[成以]为|[终在]于|觉得|想起"
    "|曾经|一直|无法|能够|只能|是否|来自|有着|带来|比如|有时候?|后来|从此|这时候?"
)
# A clause that only leads up to another, and a line that stops before its noun or verb.
_UNFINISHED = re.compile(
    "^(?:如果|假如|要是|若是|倘若|虽然|尽管|即使|哪怕|无论|不管|只要|每当|当(?![作成年初时])|等到|与其)[^，就也都便还才]*$"
    "|(?:的时候|[^小儿一平过及按准]时|[以之][前后])$|[一这那几每两][只朵条颗座盏封棵双张件缕滴束]$"
    "|把[你我他她它]们?$|把每[一个].{1,2}$|^愿(?:[你您]的)?每[^，都也总就]*$"
)
_ONE_MORE_YEAR = re.compile("(?<=[新这每的大长])一岁")
_NO_MARKS = dict.fromkeys(map(ord, MARKS))


def bare(text: str) -> str:
    return text.translate(_NO_MARKS)


class Guards:
    def __init__(self, known_lines: Container[str], given: Iterable[str], asked: str = "") -> None:
        """`asked` is the title, with any acrostic and keywords."""
        self._numbers = numerals.stated(canonical(asked))
        self._numbers |= {numerals.NUMERALS.get(int(n), n) for n in self._numbers if n.isdigit()}
        self._numbers |= {"两"} if "二" in self._numbers else set()
        self._known_lines = known_lines
        self._given = {re.sub(r"\W", "", canonical(line)) for line in given}

    def stutters(self, lines: tuple[str, ...], text: str, word: str) -> bool:
        """Whether adding the word to the line in hand starts a loop."""
        before, after = bare(text), bare(text + word)
        if _STUTTER.search(after) and not _STUTTER.search(before):
            return True
        tail = after[-_ECHO:]
        return len(tail) == _ECHO and tail in bare("\n".join((*lines, after[:-1])))

    def rejects(self, lines: tuple[str, ...], text: str) -> bool:
        """Whether a finished line repeats a known one, or gets the title's number wrong."""
        line = bare(text)
        repeats = line in self._given or line in map(bare, lines) or text in self._known_lines
        return repeats or bool(self._wrong_numbers(text))

    def miscounts(self, text: str) -> bool:
        """Whether the line in hand has a wrong number, and not just the start of a right one."""
        return any(
            not (text.endswith(wrong) and any(right.startswith(wrong) for right in self._numbers))
            for wrong in self._wrong_numbers(text)
        )

    def _wrong_numbers(self, text: str) -> set[str]:
        if not self._numbers:
            return set()
        return numerals.stated(_ONE_MORE_YEAR.sub("", text)) - self._numbers

    def dangles(self, text: str, word: str) -> bool:
        """Whether a poem that ended on this line, and its last word, would be left hanging."""
        return bool(_DANGLING.fullmatch(word) or _UNFINISHED.search(text))
