"""A request's fields as flags. Values reach Request as typed, so that it alone judges them."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import typer

from lingxi_core.request import METHODS, SAMPLERS

F = TypeVar("F", bound=Callable[..., None])
Flags = dict[str, tuple[str, str]]

GENERAL: Flags = {
    "seed": ("N", "The same command and seed repeat a result."),
    "wildness": ("1-5", "A step on the ladder from calm to wild."),
    "guidance": ("G", "How hard to steer toward the title; 0 is off."),
    "penalty": ("NATS", "Taken off each word that the poem already holds."),
    "raw": ("", "No guidance, penalty, guards or critic: the papers' methods, bare."),
}
SAMPLING: Flags = {
    "drafts": ("N", "Each line is the critic's best of this many, 1 to 32; 1 is plain sampling."),
    "sampler": ("NAME", ", ".join(SAMPLERS) + "."),
    "q": ("Q", "ns-fh: the mass of the flattened head."),
    "p": ("P", "ns-fh and nucleus: the mass of the nucleus."),
    "k": ("K", "top-k: how many words."),
    "temperature": ("T", "temperature: what the logits are divided by."),
    "surprise": ("BITS", "mirostat: the surprise to aim at."),
    "tau": ("TAU", "typical: the mass to keep."),
}
FORM: Flags = {
    "lines": ("N", "The exact number of lines, 2 to 32."),
    "style": ("NAME", "One of the model's: clear, song, lyrical, plain or any."),
    "longest": ("N", "The most characters in a line."),
    "length": ("N", "The exact number of characters in each line."),
    "acrostic": ("TEXT", "The characters that the lines begin with."),
    "keywords": ("A,B", "Up to four words that the poem must hold."),
    "given": ("LINE", "One of your own lines, kept as typed. Repeat it for more."),
    "rhyme": ("CLASS", "唐, 江阳, ang, 光, auto or off."),
    "scheme": ("xAxA", "Which lines rhyme; x is free."),
    "rhyme_mode": ("MODE", "cue, or the paper's replace."),
    "rhyme_threshold": ("PPL", "The highest perplexity that a replacement may have."),
}
TOP: Flags = {"top": ("N", "How many alternatives.")}
LINE: Flags = {"line": ("N", "Rewrite this one of the given lines, counted from 1.")}
SEARCH: Flags = {
    "method": ("NAME", ", ".join(METHODS) + "."),
    "budget": ("N", "The most nodes to expand."),
    "by_line": ("on|off", "off searches the whole poem at once, as the papers do."),
    "flatten": ("Q", "best-k and lattice: the mass of the frontier's flattened head."),
    "group": ("K", "best-k: nodes expanded in a round."),
    "pool": ("N", "best-k: they are drawn at random from this many of the best."),
    "kappa": ("X", "best-k: the weight of temporal decay."),
    "beta": ("X", "best-k: its exponent."),
    "gamma": ("X", "best-k: the least share that a child may have."),
    "heap": ("N", "best-k: the size that the heap is pruned to."),
    "scoring": ("NAME", "best-k: last, mean, sum or length."),
    "alpha": ("X", "The power of the length that a sum is divided by."),
    "merge": ("NAME", "lattice and zbeam: rcb or zip."),
    "ngram": ("N", "lattice and zbeam: the last tokens that must match."),
    "width": ("N", "Beams: their width, instead of the widest that the budget allows."),
}
_KINDS: dict[str, Any] = {"raw": bool, "given": list[str] | None, "keywords": list[str] | None}


def with_flags(**panels: Flags) -> Callable[[F], F]:
    """Show typer these flags in place of a command's **options."""

    def decorate(command: F) -> F:
        *own, _ = inspect.signature(command).parameters.values()
        added = [
            _flag(panel, name, *flags[name]) for panel, flags in panels.items() for name in flags
        ]
        command.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        return command

    return decorate


def _flag(panel: str, name: str, metavar: str, text: str) -> inspect.Parameter:
    flag, kind = "--" + name.replace("_", "-"), _KINDS.get(name, str | None)
    option = typer.Option(flag, metavar=metavar or None, help=text, rich_help_panel=panel)
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if kind is bool else None,
        annotation=Annotated[kind, option],
    )
