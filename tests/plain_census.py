"""Drives plain_census.cpp, the second census, and compares it with the kernel's.

For the long comparisons in docs/census-checks.md, run this file with --help.
"""

import argparse
import random
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from calsynth import Question, load_puzzle, load_set
from calsynth.kernel.boards import board_of
from calsynth.kernel.census import Exhauster
from calsynth.kernel.shapes import ShapeList
from calsynth.kernel.tiling import solved_targets
from calsynth.model.grids import transform
from calsynth.model.shapes import canonical, canonical_set
from calsynth.synth.census.shards import Plan


def compile_into(directory):
    program, source = Path(directory, "plain_census"), Path(__file__).with_suffix(".cpp")
    subprocess.run(["c++", "-std=c++20", "-O2", "-march=native", source, "-o", program], check=True)
    return program


def motions(puzzle, bit):
    """For each turn and shift, where it takes those cells that land on the board."""
    images = defaultdict(dict)
    for turn in puzzle.grid.symmetries(puzzle.flip):
        for cell in bit:
            turned = transform(cell, turn)
            for end in bit:
                images[turn, tuple(a - b for a, b in zip(end, turned, strict=True))][cell] = bit[end]
    return list(images.values())


class Comparison:
    """Of the two searches on one question, whose board has up to 64 cells. They share the numbering of the cells."""

    def __init__(self, program, question):
        self.program, self.question, self.board = program, question, board_of(question.puzzle)
        self.exhauster = Exhauster(question)
        puzzle, bit = question.puzzle, {cell: 1 << number for number, cell in enumerate(self.board.cells)}
        # The number of pieces, then lists, each after its length: cells' neighbours, targets' regions, and motions.
        numbers = [question.pieces, len(bit)]
        numbers += [sum(bit.get(other, 0) for other in puzzle.grid.neighbours(cell)) for cell in bit]
        numbers += [len(question.required), *(sum(map(bit.get, puzzle.region(each))) for each in question.required)]
        numbers.append(len(moves := motions(puzzle, bit)))
        for move in moves:
            numbers += [sum(map(bit.get, move)), len(bit), *(move.get(cell, 0) for cell in bit)]
        self.numbers = numbers

    def run(self, leaders, *arguments):
        text = " ".join(map(str, [*self.numbers, len(leaders), *leaders]))
        return subprocess.run([self.program, *arguments], input=text, stdout=subprocess.PIPE, text=True, check=True)

    def mask(self, piece):
        return self.board.placements(piece, self.question.puzzle.flip)[0]

    def shapes(self):
        """How many shapes fit on every required target, if both list the same."""
        listed = ShapeList(self.question.puzzle, self.question.required)
        kernel = sorted(mask for size in range(1, len(self.board.cells) + 1) for mask in listed.masks(size))
        assert kernel == list(map(int, self.run([], "shapes").stdout.split()))
        return len(kernel)

    def sets(self, leaders):
        """The sets of which one of the leaders is a largest piece, if both find the same.

        The kernel lists a set under just one of its largest pieces, so it is also asked about a leader's equals.
        """
        grid, flip, sizes = self.question.puzzle.grid, self.question.puzzle.flip, self.question.sizes
        lines = self.run(leaders).stdout.splitlines()
        plain = {canonical_set([self.board.piece(int(mask)) for mask in line.split()], grid, flip) for line in lines}
        plain = {pieces for pieces in plain if pieces[0].size in sizes and pieces[-1].size in sizes}
        largest = {piece for pieces in plain for piece in pieces if piece.size == pieces[0].size}
        kernel, _ = self.exhauster.sets(list({*leaders, *map(self.mask, largest)}))
        wanted = {canonical(self.board.piece(mask), grid, flip) for mask in leaders} if kernel else set()
        kernel = [pieces for pieces in kernel if any(x in wanted and x.size == pieces[0].size for x in pieces)]
        assert kernel == sorted(plain), set(kernel) ^ plain
        return plain


def main():
    parser = argparse.ArgumentParser(description="Compares the two searches on DragonFjord's board.")
    parser.add_argument("--pieces", type=int, default=5)
    parser.add_argument("--solved-by", metavar="SET", help="only the dates that this set solves, and its own shard")
    parser.add_argument("--dates", type=int, metavar="N", help="only so many random dates")
    parser.add_argument("--sizes", type=int, nargs=2, default=(1, 0), metavar=("A", "B"), help="of the largest piece")
    parser.add_argument("--shards", type=int, default=200, metavar="N", help="so many random shards of each size")
    parser.add_argument("--leaders", type=int, metavar="N", help="so many random leaders of each shard")
    parser.add_argument("--shapes", action="store_true", help="compare the lists of all shapes that fit")
    asked, puzzle, dice = parser.parse_args(), load_puzzle(), random.Random(0)

    planted = canonical_set(load_set(asked.solved_by), puzzle.grid, puzzle.flip) if asked.solved_by else ()
    dates = solved_targets(puzzle, planted, puzzle.targets) if planted else puzzle.targets
    dates = dice.sample(dates, asked.dates) if asked.dates else dates
    question = Question(puzzle, len(planted) or asked.pieces, required=tuple(dates))
    print(question.describe())
    plan = Plan(question)
    with tempfile.TemporaryDirectory() as directory:
        comparison = Comparison(compile_into(directory), question)
        if asked.shapes:
            print(f"both list the same {comparison.shapes():,} shapes")
        if planted:
            own = comparison.mask(planted[0])
            number = next(number for number in plan.numbers([planted[0].size]) if own in plan.leaders(number))
            leaders = sorted({own, *sample(dice, plan.leaders(number), asked.leaders)})
            sets = comparison.sets(leaders)
            assert planted in sets
            print(f"shard {number}: {len(leaders):,} leaders, and both find the same {len(sets):,} sets", flush=True)
        for size in range(asked.sizes[1], asked.sizes[0] - 1, -1):
            shards = [plan.leaders(number) for number in sample(dice, plan.numbers([size]), asked.shards)]
            leaders = [leader for shard in shards for leader in sample(dice, shard, asked.leaders)]
            agreed = f"both find the same {len(comparison.sets(leaders)):,} sets"
            print(f"size {size}: {len(leaders):,} leaders from {len(shards)} shards, and {agreed}", flush=True)


def sample(dice, items, most):
    return items if most is None or most >= len(items) else dice.sample(items, most)


if __name__ == "__main__":
    main()
