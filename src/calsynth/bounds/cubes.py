"""Cube-and-conquer with checked proofs: the cubes, and the work on one shard of them.

A set has a largest piece, whose shape fits on every target, and a profile: the sizes of the others. On each target the
others can be dealt to the parts that the largest leaves. The pairs of a shape and a profile that pass this test are the
cubes, so they cover every set. Each is refuted on a few targets; a model of its formula adds a target that it fails.
"""

import hashlib
import threading
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from calsynth.backends.proof_checkers import CheckedProof
from calsynth.backends.provers import decide
from calsynth.bounds.cube_formula import CubeFormula, Deal
from calsynth.kernel.areas import AreaTest, Profile, profiles_of
from calsynth.kernel.boards import Mask, board_of
from calsynth.kernel.proofs import outlines
from calsynth.kernel.shapes import ShapeList
from calsynth.kernel.tiling import solved_targets
from calsynth.model.budget import Budget
from calsynth.model.errors import InputError
from calsynth.model.limits import MAX_SIZE_PROFILES, check_limit
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Cells, Piece, components

_NUMBERS_PER_SIZE = 1000
_SHARDS_PER_SIZE = 40
_FIRST_TARGETS = 2


class Shard(NamedTuple):
    """What is kept of a run of shapes whose cubes were all refuted."""

    shapes: int
    cubes: int
    steps: int
    sha256: str
    """Of the hashes of each cube's formula and proof, in order."""


class HasASet(InputError):
    """A cube cannot be refuted."""


class Cubes:
    """Of a question's sizes and required targets. Its other rules only take sets away, so they are left out."""

    def __init__(self, question: Question) -> None:
        if question.fit or question.maximize or question.relabel:
            raise InputError("a proof by cubes cannot express --fit, --maximize or --relabel")
        if any(piece.two_sided for piece in question.keep) and not question.puzzle.flip:
            raise InputError("a proof by cubes cannot express a piece marked ~")
        self._question, self._shapes = question, ShapeList(question.puzzle, question.required)
        self._areas = AreaTest(question.puzzle, question.required)

    def shard_numbers(self, budget: Budget, largest: tuple[int, int] | None = None) -> list[int]:
        """Shard 12034 has run 34 of the shapes of size 12. Together the shards have every possible largest piece."""
        question, (low, high) = self._question, largest or (1, self._question.puzzle.area)
        sizes = [s for s in question.sizes if s * question.pieces >= question.puzzle.area and low <= s <= high]
        return [size * _NUMBERS_PER_SIZE + run for size in sizes for run in range(self._runs(size, budget))]

    def shapes(self, number: int, budget: Budget) -> list[Mask]:
        size, run = divmod(number, _NUMBERS_PER_SIZE)
        count, runs = self._shapes.count(size, budget), self._runs(size, budget)
        return self._shapes.masks(size, budget, count * run // runs, count * (run + 1) // runs)

    def cubes(self, number: int, budget: Budget) -> list[tuple[Mask, list[Profile]]]:
        """Each shape of the shard that has cubes, with their profiles."""
        question, size, shapes = self._question, number // _NUMBERS_PER_SIZE, self.shapes(number, budget)
        profiles = []
        for profile in profiles_of(question.puzzle.area - size, question.pieces - 1, question.min_size, size):
            profiles.append(profile)
            check_limit(len(profiles), MAX_SIZE_PROFILES, "ways to size the pieces")
        live = self._areas.live_profiles([[shape] for shape in shapes], profiles, budget=budget)
        return [(shape, [profiles[n] for n in places]) for shape, places in zip(shapes, live, strict=True) if places]

    def conquer(self, number: int, prover: str | None, budget: Budget) -> tuple[Shard, list[str]]:
        """Also returns, in words, which checkers accepted the proofs."""
        digest, proofs = hashlib.sha256(), []
        for shape, profiles in self.cubes(number, budget):
            for formula_digest, proof in self.refute(shape, profiles, prover, budget):
                digest.update(f"{formula_digest} {proof.sha256}\n".encode())
                proofs.append(proof)
        shapes, steps = len(self.shapes(number, budget)), sum(proof.steps for proof in proofs)
        verdicts = sorted({proof.accepting("each") for proof in proofs})
        return Shard(shapes, len(proofs), steps, digest.hexdigest() if proofs else ""), verdicts

    def count(self, number: int, budget: Budget) -> Shard:
        cubes = sum(len(profiles) for _, profiles in self.cubes(number, budget))
        return Shard(len(self.shapes(number, budget)), cubes, 0, "")

    def refute(
        self, shape: Mask, profiles: list[Profile], prover: str | None, budget: Budget
    ) -> Iterator[tuple[str, CheckedProof]]:
        """For each of a shape's cubes, the hash of the formula that was refuted, and its proof."""
        largest, by_target = board_of(self._question.puzzle).piece(shape), outlines(self._question, shape)
        for profile in profiles:
            ways = {outline: _ways(outline, profile) for outline in set().union(*by_target.values())}
            ranked = sorted(by_target, key=lambda target: sum(map(ways.__getitem__, by_target[target])))
            yield self._refute(largest, profile, ranked, prover, budget)

    def _refute(
        self, largest: Piece, profile: Profile, ranked: list[Target], prover: str | None, budget: Budget
    ) -> tuple[str, CheckedProof]:
        """Each round builds its formula afresh from its targets, so no clause comes from a solver or a search."""
        puzzle = self._question.puzzle
        targets = ranked[:_FIRST_TARGETS]
        while True:
            budget.check()
            by_target = [deals(rests(puzzle, largest, target), profile) for target in targets]
            formula = CubeFormula(puzzle, profile, by_target)
            outcome = decide(formula.dimacs, prover, budget)
            if isinstance(outcome, CheckedProof):
                return formula.dimacs.sha256(), outcome
            pieces = [largest, *formula.pieces(outcome)]
            solved = set(solved_targets(puzzle, pieces, ranked, budget=budget))
            assert solved.issuperset(targets)
            if len(solved) == len(ranked):
                drawn = " ".join(map(str, pieces))
                raise HasASet(f"a proof by cubes heeds only sizes and required targets, which {drawn} meets")
            targets.append(next(target for target in ranked if target not in solved))

    def _runs(self, size: int, budget: Budget) -> int:
        return min(_SHARDS_PER_SIZE, self._shapes.count(size, budget))


def cubes_of(question: Question) -> Cubes:
    """Kept between shards, since listing the shapes takes seconds. A cluster's threads each get their own."""
    return _cubes_of(question, threading.get_ident())


def run_shard(
    question: Question, sample: list[int] | None, prover: str | None, number: int, budget: Budget
) -> dict[str, Any]:
    """A shard outside the sample only has its cubes counted."""
    cubes, sampled = cubes_of(question), sample is None or number in sample
    shard, verdicts = cubes.conquer(number, prover, budget) if sampled else (cubes.count(number, budget), [])
    return {"shard": shard, "verdicts": verdicts, "prover": prover or "PySAT"}


@lru_cache(maxsize=8)
def _cubes_of(question: Question, thread: int) -> Cubes:
    return Cubes(question)


forget_cubes = _cubes_of.cache_clear


@lru_cache(maxsize=64)
def rests(puzzle: Puzzle, largest: Piece, target: Target) -> list[list[Cells]]:
    """The connected parts of what each placement of the piece leaves of the target."""
    board = board_of(puzzle)
    region = board.mask(puzzle.region(target))
    left = (region ^ placement for placement in board.placements(largest, puzzle.flip) if not placement & ~region)
    return [components(board.cells_of(rest), puzzle.grid) for rest in left]


def deals(rests: list[list[Cells]], profile: Profile) -> list[Deal]:
    return [tuple(rest[part] for part in each) for rest in rests for each in _dealings(tuple(map(len, rest)), profile)]


@lru_cache(maxsize=1 << 16)
def _dealings(areas: tuple[int, ...], profile: Profile) -> list[tuple[int, ...]]:
    """Every way to give each piece the number of a part, so that each part's area is used up."""
    if not profile:
        return [] if any(areas) else [()]
    return [
        (part, *others)
        for part, area in enumerate(areas)
        if area >= profile[0]
        for others in _dealings((*areas[:part], area - profile[0], *areas[part + 1 :]), profile[1:])
    ]


@lru_cache(maxsize=1 << 18)
def _ways(outline: bytes, profile: Profile) -> float:
    """A guess at how many ways there are to cut up a rest. It only orders the targets."""
    areas, cycles = tuple(outline[::2]), outline[1::2]
    return sum(
        2 ** min(1000, sum((2 + 0.3 * own) * (parts.count(part) - 1) ** 0.6 for part, own in enumerate(cycles)))
        for parts in _dealings(areas, profile)
    )
