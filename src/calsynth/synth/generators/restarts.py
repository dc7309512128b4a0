"""A generator as a method: run after run, each from the start."""

import itertools
from collections.abc import Callable, Iterator

from calsynth.model.answers import Evidence
from calsynth.model.budget import Budget
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces
from calsynth.synth.generators import grow, merge, shrink
from calsynth.synth.generators.workbench import Workbench
from calsynth.synth.methods import Finding, refuse_all_but_tiling
from calsynth.synth.options import Options

GENERATORS: dict[str, Callable[[Workbench], Pieces]] = {"grow": grow.run, "shrink": shrink.run, "merge": merge.run}
"""Each gives the free pieces at which one run ends. With fillers for any missing area, they solve every target."""

KEPT_DO_NOT_FIT = "the pieces to keep do not fit on every target, even with monominoes for the rest"


def search(question: Question, options: Options, budget: Budget) -> Iterator[Finding]:
    name = options.method
    refuse_all_but_tiling(name, question)
    bench = Workbench(question, options.seed, budget)
    if not bench.solves(()):
        yield Finding(name, evidence=Evidence("exhaustive search", question.describe(), KEPT_DO_NOT_FIT))
        return
    for runs in itertools.count(1) if bench.count else [1]:
        ending = GENERATORS[name](bench)
        pieces, stats = question.keep + ending, {"runs": runs, "sets_tested": bench.tested}
        if bench.answers(ending):
            yield Finding(name, pieces, stats=stats, ends_turn=True)
        else:
            sizes = sorted(piece.size for piece in pieces)
            note = f"The last run ended at {len(pieces)} pieces of {sum(sizes)} cells in all: {sizes}."
            yield Finding(name, stats=stats, note=note, ends_turn=True)
