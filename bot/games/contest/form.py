"""What a contest's host asks of every entry, the model's too."""

from collections.abc import Sequence
from typing import Self

from bot.domain.authors import Frozen
from bot.games.rules import Refused
from bot.i18n import N_
from bot.parsing.options import Options
from lingxi_core.text.normalise import ANY_HAN, canonical


class Form(Frozen):
    keywords: tuple[str, ...] = ()
    acrostic: str = ""
    lines: int | None = None
    length: int | None = None

    @classmethod
    def of(cls, typed: Options) -> Self:
        """From the command alone: a group's settings are for the model."""
        return cls.model_validate({name: typed[name] for name in cls.model_fields if name in typed})

    def check(self, lines: Sequence[str]) -> None:
        verses = [ANY_HAN.findall(canonical(line)) for line in lines]
        verses = list(filter(None, verses))
        self._check_words(canonical("\n".join(lines)), "".join(verse[0] for verse in verses))
        if self.lines and len(verses) != self.lines:
            raise Refused(
                N_("This contest asks for {asked} lines, and yours has {count}."),
                asked=self.lines, count=len(verses),
            )  # fmt: skip
        for number, verse in enumerate(verses if self.length else (), 1):
            if len(verse) != self.length:
                raise Refused(
                    N_("Each line must have {asked} characters, and line {number} has {count}."),
                    asked=self.length, number=number, count=len(verse),
                )  # fmt: skip

    def _check_words(self, text: str, heads: str) -> None:
        for word in self.keywords:
            if canonical(word) not in text:
                raise Refused(N_("This contest's poems must hold the word {word}."), word=word)
        if not canonical(heads).startswith(canonical(self.acrostic)):
            raise Refused(
                N_("This contest's lines must begin with the characters of {word}, in turn."),
                word=self.acrostic,
            )
