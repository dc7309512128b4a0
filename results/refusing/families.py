"""Tries every set of a family, with any number of pieces, and prints what those that solve all dates can refuse.

Cutting a cell off a piece, as a monomino, loses no tiling. So every set that solves all dates is reached from
monominoes alone by adding its rigid pieces, of three cells or more, from large to small, with all dates solved at each
step. For the same reason, those rigid pieces refuse the most beside as many dominoes as still solve all dates.
"""

import argparse
import time
from functools import cache
from itertools import islice, takewhile

from calsynth import Question, load_puzzle
from calsynth.kernel.annealing import Costs
from calsynth.kernel.boards import board_of
from calsynth.kernel.rigid import RigidJudge
from calsynth.kernel.shapes import ShapeList
from calsynth.kernel.tiling import solved_targets
from calsynth.model.piece_text import parse_pieces

# Only an unsolved date lifts the energy over the limit, and no amount of work makes the judge give up.
COSTS, LIMIT, MOST_STEPS = Costs(weight=1e-6), 0.5, 2**62
# The judge tries every layout of the rigid pieces, so the tiling search is quicker for many or small ones.
MOST_JUDGED, LEAST_JUDGED_SIZE = 5, 6


class Family:
    order = staticmethod(iter)
    """Turns the shapes, listed from small to large, into the order in which they are tried."""

    def __init__(self, puzzle, forbidden, fewest_pieces=1, max_size=None, most_rigid=None, keep=()):
        self.puzzle, self.forbidden, self.board = puzzle, forbidden, board_of(puzzle)
        self.required = tuple(target for target in puzzle.targets if target not in forbidden)
        self.fewest_pieces = fewest_pieces
        self.max_size, self.most_rigid = max_size or puzzle.area, most_rigid or puzzle.area
        self.keep = tuple(self.board.placements(piece, puzzle.flip)[0] for piece in keep)
        self.judge = cache(self._judge)

    def __iter__(self):
        """Each choice of rigid pieces that solves all dates, the fewest pieces in all, and what is then refused."""
        if self.tightest(self.keep) is None:
            return
        listed, shapes = ShapeList(self.puzzle, self.required), []
        for size in range(3, min(self.max_size, self.room(self.keep)) + 1):
            # A shape that passes holds a smaller one that does.
            if not (level := self.passing(self.keep, listed.masks(size))):
                break
            shapes += level
        yield from self.extensions(self.keep, shapes)

    def extensions(self, rigid, shapes):
        """`shapes` are those that pass beside `rigid`, from small to large."""
        yield rigid, *self.tightest(rigid)
        for place, shape in self.order(list(enumerate(shapes, 1))):
            grown = (*rigid, shape)
            yield from self.extensions(grown, self.passing(grown, islice(shapes, place)))

    def passing(self, rigid, shapes):
        room, count = self.room(rigid), self.count(rigid)
        fitting = takewhile(lambda shape: shape.bit_count() <= room, shapes)
        return [each for each in fitting if self.refused((*rigid, each), count + 1 - each.bit_count()) is not None]

    def tightest(self, rigid):
        """The fewest pieces with which all dates are solved, and what is then refused; or None."""
        most = self.count(rigid)
        for count in range(max(self.fewest_pieces, most - (most - len(rigid)) // 2), most + 1):
            if (refused := self.refused(rigid, count)) is not None:
                return count, refused

    def count(self, rigid):
        """The number of pieces, if the others are monominoes."""
        return self.puzzle.area - sum(map(int.bit_count, rigid)) + len(rigid)

    def room(self, rigid):
        """The most cells that one more rigid piece can have."""
        count = self.count(rigid)
        return min(count - len(rigid), count + 1 - self.fewest_pieces) if len(rigid) < self.most_rigid else 0

    def refused(self, rigid, count):
        """The forbidden targets without a tiling, or None if a required one has none."""
        if len(rigid) <= MOST_JUDGED and any(each.bit_count() >= LEAST_JUDGED_SIZE for each in rigid):
            score = self.judge(count).score(rigid, LIMIT)
            return score and tuple(each for bit, each in enumerate(self.forbidden) if score.refused >> bit & 1)
        solved = set(solved_targets(self.puzzle, self.pieces(rigid, count), self.required + self.forbidden))
        return tuple(each for each in self.forbidden if each not in solved) if solved >= {*self.required} else None

    def pieces(self, rigid, count):
        return (*map(self.board.piece, rigid), *self.judge(count).small_pieces(rigid))

    def _judge(self, count):
        question = Question(self.puzzle, count, required=self.required, forbidden=self.forbidden)
        return RigidJudge(question, COSTS, MOST_STEPS)


def fewest_by_pattern(choices):
    """How many choices there are, and for each pattern of refusals the one of the fewest pieces."""
    tried, best = 0, {}
    for rigid, count, refused in choices:
        tried += 1
        if refused not in best or count < best[refused][1]:
            best[refused] = rigid, count
    return tried, best


def report(family):
    """The greatest patterns of refusals, each with a set of the fewest pieces."""
    tried, best = fewest_by_pattern(family)
    yield f"{tried:,} choices of rigid pieces solve all dates. They refuse at most {max(map(len, best), default=0)}."
    for refused in sorted(best):
        if refused and not any({*refused} < {*other} for other in best):
            yield f"{', '.join(refused)}: {' '.join(map(str, family.pieces(*best[refused])))}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fewest-pieces", type=int, default=1)
    parser.add_argument("--max-size", type=int)
    parser.add_argument("--most-rigid", type=int)
    parser.add_argument("--keep", default="", help="Rigid pieces that every set has.")
    flags, puzzle = vars(parser.parse_args()), load_puzzle()
    flags["keep"] = parse_pieces(flags["keep"].split(), puzzle.grid) if flags["keep"] else ()
    print(*report(Family(puzzle, puzzle.impossible, **flags)), f"{time.process_time():,.0f} CPU s", sep="\n")


if __name__ == "__main__":
    main()
