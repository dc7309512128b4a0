"""How a census is cut into shards, and what one shard does.

The shapes of one size that fit on every required target, in the kernel's order, are cut into at most 200 runs. Shard
12034 searches the sets led by a shape of run 34 of size 12.
"""

import threading
import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from calsynth.kernel.boards import Mask
from calsynth.kernel.census import Exhauster
from calsynth.kernel.shapes import ShapeList
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import CalsynthError
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces
from calsynth.synth.certify import score, verified_misses
from calsynth.synth.methods import refuse_features
from calsynth.verify import set_problems

METHOD = "census"
SEARCH_VERSION = 2
"""Shards of different versions are never joined. Tuning that keeps each shard's sets keeps the version too."""
NUMBERS_PER_SIZE = 1000
_RUNS_PER_SIZE = 200


def refuse_inexpressible(question: Question) -> None:
    question.require_rules()
    unsupported = {
        "--fit": question.fit,
        "--maximize": question.maximize,
        "--relabel": question.relabel,
        "a piece marked ~": any(piece.two_sided for piece in question.keep) and not question.puzzle.flip,
    }
    refuse_features("a census", unsupported)


def leader_sizes(question: Question, largest: tuple[int, int] | None = None) -> range:
    """The sizes that the area allows the largest piece, within the given range."""
    low, high = largest or (1, question.puzzle.area)
    return range(max(low, -(-question.puzzle.area // question.pieces)), min(high + 1, question.sizes.stop))


class Plan:
    """The shards of a search for the sets that miss no more than `misses` of the required targets."""

    def __init__(self, question: Question, misses: int = 0) -> None:
        refuse_inexpressible(question)
        self._question, self._misses = question, misses
        self._shapes = ShapeList(question.puzzle, question.required, misses=misses)
        self._exhauster = Exhauster(question, misses) if question.sizes else None

    def numbers(self, sizes: Iterable[int], budget: Budget = UNLIMITED) -> list[int]:
        """The shards that together cover every set whose largest piece has one of the sizes."""
        return [
            size * NUMBERS_PER_SIZE + run
            for size in sizes
            for run in range(min(_RUNS_PER_SIZE, self._shapes.count(size, budget)))
        ]

    def leaders(self, number: int, budget: Budget = UNLIMITED) -> list[Mask]:
        size, run = divmod(number, NUMBERS_PER_SIZE)
        count = self._shapes.count(size, budget)
        runs = max(1, min(_RUNS_PER_SIZE, count))
        return self._shapes.masks(size, budget, count * run // runs, count * (run + 1) // runs)

    def run(self, number: int, budget: Budget = UNLIMITED) -> dict[str, Any]:
        """A shard's result as a JSON value. Its sets have passed the verifier."""
        leaders = self.leaders(number, budget)
        sets, branches = self.sets(leaders, budget)
        drawings = [list(map(str, pieces)) for pieces in sets]
        return {"leaders": len(leaders), "checksum": checksum(leaders), "sets": drawings, "branches": branches}

    def sets(self, leaders: list[Mask], budget: Budget) -> tuple[list[Pieces], list[int]]:
        """The answers led by these shapes, and how many branches had one piece, two, and so on."""
        assert self._exhauster
        tiling_sets, branches = self._exhauster.sets(leaders, budget)
        return [pieces for pieces in tiling_sets if is_answer(self._question, pieces, self._misses, budget)], branches


def is_answer(question: Question, pieces: Pieces, misses: int, budget: Budget) -> bool:
    """Applies the rules that the kernel does not know, and verifies its word that the set misses no more targets."""
    if any(set_problems(question, pieces)):
        return False
    reached = score(question, pieces, budget=budget) if question.forbidden or question.tilings else None
    if reached and (reached.outside or reached.refused < len(question.forbidden)):
        return False
    if (unsolved := verified_misses(question, pieces, METHOD, budget)) is None or len(unsolved) > misses:
        failed = unsolved[0] if unsolved else "its question"
        raise CalsynthError(f"the census gave a set that fails {failed}: {' '.join(map(str, pieces))}")
    return True


def checksum(leaders: Iterable[Mask]) -> int:
    """Ties a stored shard to the shapes that it searched."""
    return zlib.crc32(" ".join(map(str, leaders)).encode())


def plan_for(question: Question) -> Plan:
    """Kept between shards, since listing the shapes takes seconds. A cluster's threads each get their own."""
    return _plan(question, threading.get_ident())


def run_shard(question: Question, number: int, budget: Budget) -> dict[str, Any]:
    return plan_for(question).run(number, budget)


@lru_cache(maxsize=8)
def _plan(question: Question, thread: int) -> Plan:
    return Plan(question)


forget_plans = _plan.cache_clear
