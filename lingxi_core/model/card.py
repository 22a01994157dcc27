"""card.json: the defaults that suit one model's weights."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from lingxi_core.errors import InputError, ModelError
from lingxi_core.request import SAMPLERS, Request

FORMAT = 1
DEFAULTS = {*SAMPLERS.values(), "sampler", "wildness", "flatten", "guidance", "penalty"}
DEFAULTS |= {"style", "lines", "rhyme_threshold"}
Ladder = Annotated[tuple[float, ...], Field(min_length=5, max_length=5)]


class Card(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    # On held-out poems, where they have been measured.
    bits_per_char: float | None = None
    perplexity: float | None = None
    # Values for the fields that a request leaves open.
    defaults: dict[str, str | int | float] = {}
    # Five values from calm to wild, for each field that calmer and wilder move.
    ladders: dict[str, Ladder] = {}
    # Words up to this id are too common for the repeat penalty.
    last_common_id: int = 110

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if unknown := self.defaults.keys() - DEFAULTS:
            raise ValueError(f"a card cannot set {min(unknown)}")
        self.defaults.update(Request.model_validate(self.defaults).model_dump(exclude_unset=True))
        for knob, ladder in self.ladders.items():
            for value in ladder:
                Request.model_validate({knob: value})
        return self

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_text(encoding="utf-8-sig"))
        except ValidationError as error:
            first = error.errors()[0]
            if first["loc"] == ("format",):
                raise ModelError(f"{path} is not in format {FORMAT}: upgrade Lingxi.") from None
            place = ".".join(map(str, first["loc"])) or "JSON"
            raise ModelError(f"{path} is not a valid card: {place}: {first['msg']}.") from None
        except (OSError, UnicodeError, InputError) as error:
            raise ModelError(f"{path} is not a valid card: {error}") from None

    def over(self, other: Self) -> Self:
        """This card, with whatever settings it lacks taken from the other."""
        merged = {
            "defaults": other.defaults | self.defaults,
            "ladders": other.ladders | self.ladders,
        }
        return self.model_copy(update=merged)
