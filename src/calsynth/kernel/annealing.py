"""A random walk over sets, whose temperature and penalties the caller steers."""

from typing import NamedTuple

from calsynth import _native
from calsynth.kernel.boards import board_of, open_mask
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.limits import MAX_STOCK_BITS, check_limit
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces


class Penalties(NamedTuple):
    """The parts of a set's energy, in units of one unsolved required target."""

    tiled: float = 1
    """For each forbidden target that has a tiling."""
    per_doubling: float = 0
    """For each doubling of that target's tilings, up to the walk's `count_cap`."""
    per_moved_label: float = 0


class Walk:
    """For a question about tiling in which at least one piece is free to change."""

    def __init__(self, question: Question, seed: int, count_cap: int = 1) -> None:
        check_limit(question.pieces, MAX_STOCK_BITS, "pieces for annealing")
        puzzle = question.puzzle
        self._question, self._board = question, board_of(puzzle)
        self._kept = [self._board.placements(piece, puzzle.flip) for piece in question.keep]
        constrained = {*question.required, *question.forbidden}
        others = [target for target in puzzle.all_targets if question.relabel and target not in constrained]
        task = _native.AnnealingTask(
            flip=puzzle.flip,
            distinct=question.distinct,
            no_holes=question.no_holes,
            free_pieces=question.pieces - len(question.keep),
            min_size=question.sizes.start,
            max_size=question.sizes.stop - 1,
            most_moved=question.movable_labels,
            count_cap=count_cap,
            kept=self._kept,
            groups=[self._board.mask(group.cells) for group in puzzle.groups],
            required=[open_mask(puzzle, target) for target in question.required],
            forbidden=[open_mask(puzzle, target) for target in question.forbidden],
            unconstrained=[open_mask(puzzle, target) for target in others],
        )
        self._walk = _native.Annealer(self._board.native, task, seed % 2**64)

    @property
    def scored(self) -> int:
        """How many sets have been scored so far."""
        return self._walk.scored()

    @property
    def energy(self) -> float:
        return self._walk.energy()

    def restart(self) -> None:
        self._walk.restart()

    def run(
        self, moves: int, temperature: float, penalties: Penalties, budget: Budget = UNLIMITED
    ) -> list[tuple[Pieces, Puzzle | None]]:
        """The sets met that no earlier one beats, and the new ones that do everything, each with its relabelling."""
        sightings = self._walk.run(moves, temperature, _native.Penalties(*penalties), budget.check)
        return [
            ((*self._question.keep, *map(self._board.piece, parts)), self._relabelled(layout))
            for parts, layout in sightings
        ]

    def _relabelled(self, layout: list[int]) -> Puzzle | None:
        if not self._question.relabel:
            return None
        puzzle, cells = self._question.puzzle, self._board.cells
        moved_to = {cell: cells[number] for cell, number in zip(cells, layout, strict=True)}
        return puzzle.relabelled({label: moved_to[cell] for cell, label in puzzle.labels.items()})
