"""What a method is, and the methods by name."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from calsynth.model.answers import Evidence, RefutedFormula
from calsynth.model.budget import Budget
from calsynth.model.errors import InputError
from calsynth.model.plugins import Registry, own_settings
from calsynth.model.progress import Round
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces
from calsynth.synth.certify import Score
from calsynth.synth.options import AUTO, Options


@dataclass(frozen=True)
class Finding:
    """One report from a method. Nothing in it but the evidence is taken on trust."""

    found_by: str
    pieces: Pieces = ()
    """A candidate that obeys the question's rules for pieces. It need not solve every target."""
    relabelled: Puzzle | None = None
    upper_bound: int | None = None
    """On the objective, over the whole question. It counts only with `evidence`."""
    evidence: Evidence | None = None
    """For `upper_bound` if there is one. Otherwise, that no set answers the question but those already reported."""
    stats: Mapping[str, Any] = field(default_factory=dict)
    """Figures to show and to store, as JSON values. They steer nothing."""
    ends_turn: bool = False
    """Lets another method of the same process run. Set it after about half a second's work, counted in steps of the
    search: reading the clock would keep a seed from repeating."""
    note: str = ""
    """A sentence on where the method stands. It is shown only if the question stays open."""
    refuted: RefutedFormula | None = None
    rounds: tuple[Round, ...] = ()
    """Those since the last report."""
    solver: tuple[str, str] | None = None
    """Its name and version."""
    score: Score | None = None
    """Of the pieces, if the method knows it. It only ranks them: the best set is verified in any case."""
    dates: int | None = None
    """How many targets the method's formula holds, if it has a formula."""
    encoding: str | None = None
    """That of the formula."""


Search = Callable[..., Iterator[Finding]]
"""Takes a question, options and a budget; keyword-only parameters are its own options.

It goes on after a success, to other sets, until it has nothing left to try or is stopped.
It raises `InputError`, naming the feature, for a question that it cannot express.
"""


METHODS = Registry[Search](
    "method",
    "methods",
    {
        **dict.fromkeys(("cegar", "cuts"), "calsynth.synth.cegar.search:search"),
        "anneal": "calsynth.synth.local.anneal:search",
        "census": "calsynth.synth.census.method:search",
        "complete": "calsynth.synth.census.completing:search",
        "rigid": "calsynth.synth.local.rigid:search",
        "climb": "calsynth.synth.local.climb:search",
        **dict.fromkeys(("grow", "shrink", "merge"), "calsynth.synth.generators.restarts:search"),
    },
)
SOLVER_METHODS = ("cuts", "cegar")
SEEDLESS_METHODS = ("census", "complete")


def register_method(name: str, search: Search) -> None:
    """Makes a method available under a name, in this process and those that it starts."""
    if name == AUTO:
        raise InputError(f"the name {AUTO!r} stands for the built-in choice of methods")
    METHODS.register(name, search)


def run_method(name: str, question: Question, options: Options, budget: Budget) -> Iterator[Finding]:
    """In this process, with nothing checked."""
    search = METHODS[name]
    return search(question, replace(options, method=name), budget, **own_settings(search, options.settings))


def refuse_all_but_tiling(name: str, question: Question) -> None:
    """For a method that knows only whether all required targets are solved."""
    question.require_rules()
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
