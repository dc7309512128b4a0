"""Tries the most promising shapes as the largest piece, and completes each by a short run of the census's search."""

import itertools
from collections.abc import Iterator

from calsynth.kernel.census import Exhauster
from calsynth.kernel.shapes import ShapeList
from calsynth.model.budget import Budget
from calsynth.model.questions import Question
from calsynth.synth.census.shards import leader_sizes
from calsynth.synth.methods import Finding, refuse_all_but_tiling, refuse_features
from calsynth.synth.options import Options
from calsynth.verify import set_problems

NAME = "complete"

_SHAPES_PER_SIZE = 200
_PATIENCE = 4_000_000


def search(question: Question, options: Options, budget: Budget) -> Iterator[Finding]:
    refuse_all_but_tiling(NAME, question)
    refuse_features(NAME, {"--keep": question.keep})
    if not (sizes := leader_sizes(question)):
        return
    exhauster, shapes = Exhauster(question), ShapeList(question.puzzle, question.required)
    best = {size: shapes.thin(size, _SHAPES_PER_SIZE, budget) for size in range(1, sizes.stop)}
    # Larger leaders leave less to search.
    for rank, leaders in enumerate(itertools.zip_longest(*(best[size] for size in reversed(sizes))), 1):
        for leader in filter(None, leaders):
            for pieces in exhauster.sets([leader], budget, _PATIENCE)[0]:
                if not any(set_problems(question, pieces)):
                    yield Finding(NAME, pieces)
        yield Finding(NAME, stats={"leaders_per_size": rank}, ends_turn=True)
