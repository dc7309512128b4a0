"""A random walk over sets, whose temperature and aim the caller steers."""

from collections.abc import Mapping

from calsynth import _native
from calsynth.kernel.boards import Mask, board_of, open_masks
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.limits import MAX_STOCK_BITS, check_limit
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces


class Walk:
    """For a question about tiling in which at least one piece is free to change.

    A set's energy is the number of required targets that it fails, plus what `aim` charges for forbidden ones.
    """

    def __init__(self, question: Question, seed: int) -> None:
        check_limit(question.pieces, MAX_STOCK_BITS, "pieces for annealing")
        puzzle = question.puzzle
        self._question, self._board = question, board_of(puzzle)
        rules = _native.PieceRules(
            flip=puzzle.flip,
            distinct=question.distinct,
            no_holes=question.no_holes,
            free_pieces=question.pieces - len(question.keep),
            min_size=question.sizes.start,
            max_size=question.sizes.stop - 1,
            kept=[self._board.placements(piece, puzzle.flip) for piece in question.keep],
        )
        groups = [self._board.mask(group.cells) for group in puzzle.groups]
        self._walk = _native.Annealer(self._board.native, groups, rules, seed % 2**64)
        self.aim(puzzle, dict.fromkeys(question.forbidden, 1))

    def aim(
        self,
        board: Puzzle,
        weights: Mapping[Target, float],
        per_doubling: float = 0,
        count_cap: int = 1,
        budget: Budget = UNLIMITED,
    ) -> None:
        """Plays on `board`, a relabelling of the puzzle, where each forbidden target with n > 0 tilings costs
        its weight × (1 + per_doubling × log2 min(n, count_cap))."""
        forbidden = self._question.forbidden
        required, unwanted = open_masks(board, self._question.required), open_masks(board, forbidden)
        costs = [weights[target] for target in forbidden]
        self._walk.aim(_native.Aim(required, unwanted, costs, per_doubling, count_cap), budget.check)

    def run(self, moves: int, temperature: float, budget: Budget = UNLIMITED) -> list[Pieces]:
        """The sets met that no earlier one matches, and the new ones that do everything."""
        return [self._set(parts) for parts in self._walk.run(moves, temperature, budget.check)]

    def restart(self) -> None:
        self._walk.restart()

    @property
    def pieces(self) -> Pieces:
        """Where the walk stands; empty until it has found a set that obeys the rules for pieces."""
        return self._set(parts) if (parts := self._walk.parts()) else ()

    @property
    def energy(self) -> float:
        return self._walk.energy()

    @property
    def scored(self) -> int:
        """How many sets have been scored so far, most of them only in part."""
        return self._walk.scored()

    def _set(self, parts: list[Mask]) -> Pieces:
        return (*self._question.keep, *map(self._board.piece, parts))
