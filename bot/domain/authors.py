"""Who wrote a line of a game's poem."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)

    def changed(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Author(Frozen):
    """A member, as their lines are signed. Where None stands instead, the model is the author."""

    id: int
    name: str
    # They chose this line among the model's hints.
    hinted: bool = False


# Stands in for a member who asked to be forgotten.
NOBODY = Author(id=0, name="")


def unsigned(author: Author | None, forgotten: int) -> Author | None:
    return NOBODY if author and author.id == forgotten else author
