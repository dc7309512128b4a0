"""What a method is, and the methods by name."""

import pkgutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from calsynth.model.answers import Evidence
from calsynth.model.budget import Budget
from calsynth.model.errors import InputError, unknown_name
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces
from calsynth.synth.options import Options


@dataclass(frozen=True)
class Finding:
    """One report from a method. Nothing in it but the evidence is taken on trust."""

    found_by: str
    pieces: Pieces = ()
    """A candidate that obeys the question's rules for pieces. It need not solve every target."""
    relabelled: Puzzle | None = None
    upper_bound: int | None = None
    """On the objective, over the whole question."""
    evidence: Evidence | None = None
    """For `upper_bound` if there is one. Otherwise, that no set answers the question but those already reported."""
    stats: Mapping[str, Any] = field(default_factory=dict)
    stalled: bool = False
    """Offers the turn to another method. To keep runs repeatable it must depend on work done, not on the clock."""


Search = Callable[[Question, Options, Budget], Iterator[Finding]]
"""Goes on after a success, to other sets, until it has nothing left to try or is stopped.

It raises `InputError`, naming the feature, for a question that it cannot express.
"""


@dataclass(frozen=True)
class Method:
    location: str
    """Where its `Search` is. Solvers are slow to import, so that waits until they run."""
    local: bool
    """A local search gets every job, each with its own seed, and no fallback."""

    def load(self) -> Search:
        search: Search = pkgutil.resolve_name(self.location)
        return search


METHODS = {
    "cegar": Method("calsynth.synth.cegar.search:search", local=False),
    "anneal": Method("calsynth.synth.local.anneal:search", local=True),
    "complete": Method("calsynth.synth.census.completing:search", local=False),
    "rigid": Method("calsynth.synth.local.rigid:search", local=True),
    "grow": Method("calsynth.synth.generators.restarts:search", local=True),
    "shrink": Method("calsynth.synth.generators.restarts:search", local=True),
    "merge": Method("calsynth.synth.generators.restarts:search", local=True),
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise unknown_name("method", name, METHODS)
    return METHODS[name]


def refuse_all_but_tiling(name: str, question: Question) -> None:
    """For a method that knows only whether all required targets are solved."""
    features = {
        "--reject-impossible or --forbid": question.forbidden,
        "--maximize": question.maximize,
        "--relabel": question.relabel,
        "--fit": question.fit,
    }
    refuse_features(name, features)


def refuse_features(name: str, features: Mapping[str, object]) -> None:
    """Names the first of the features that is asked for."""
    for feature, asked in features.items():
        if asked:
            raise InputError(f"{name} cannot express {feature}; synth can, with --method cegar or anneal")
