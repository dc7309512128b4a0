"""Counts of tilings and shapes that others have published."""

import itertools
import math

import pytest

from calsynth import InputError, Piece, Puzzle, count_shapes, count_tilings, load_puzzle, load_set
from calsynth.kernel.tiling import list_tilings
from calsynth.model.grids import CUBE, HEX, SQUARE

DOMINO = Piece(((0, 0), (0, 1)))


def box(*sides, grid=SQUARE, flip=True):
    return Puzzle("box", grid, flip, tuple(itertools.product(*map(range, sides))))


@pytest.mark.parametrize(
    ("name", "total", "fewest", "most"),
    [
        # From the tables of these projects on GitHub.
        ("dragonfjord", 24_405, ("Oct 6", 7), ("Jan 25", 216)),  # sh1ura/daily-puzzle-solver
        ("hex43-v1", 390_545, ("Jan 1", 173), ("Feb 14", 2_627)),  # sh1ura/daily-hex-puzzle
        ("weekday", 4_864_096, ("Apr 6 Mon", 97), ("Jun 7 Tue", 10_374)),  # jasonmuzzy/calendar-puzzle
        ("calendarium-flip-f-only", 56_227, ("Apr 21 Mon", 1), ("Sep 14 Fri", 150)),  # markjaquith/calendar_puzzle
    ],
)
def test_calendar_puzzles(name, total, fewest, most):
    puzzle = load_puzzle(name)
    in_table = [t for t in puzzle.targets if not (name.startswith("calendarium") and t.startswith("Feb 29"))]
    counts = count_tilings(puzzle, puzzle.pieces, in_table)
    assert sum(counts.values()) == total
    assert counts[fewest[0]] == fewest[1] == min(counts.values())
    assert counts[most[0]] == most[1] == max(counts.values())
    assert len(set(list_tilings(puzzle, puzzle.pieces, fewest[0]))) == fewest[1]


def test_impossible_dates():
    puzzle = load_puzzle("dragonfjord")
    counts = count_tilings(puzzle, puzzle.pieces, puzzle.impossible)
    assert counts == {"Feb 30": 34, "Feb 31": 77, "Apr 31": 183, "Jun 31": 139, "Sep 31": 104, "Nov 31": 119}


@pytest.mark.parametrize(("sides", "distinct"), [((6, 10), 2339), ((5, 12), 1010), ((4, 15), 368), ((3, 20), 2)])
def test_pentomino_rectangles(sides, distinct):
    puzzle = box(*sides)
    assert count_tilings(puzzle, load_set("pentominoes")) == {"board": 4 * distinct}


def test_domino_counts_beyond_64_bits_are_exact():
    fibonacci = [1, 1]
    while len(fibonacci) <= 128:
        fibonacci.append(fibonacci[-1] + fibonacci[-2])
    assert count_tilings(box(2, 128), [DOMINO] * 128)["board"] == fibonacci[128] > 2**64

    # Kasteleyn's product, which floats give to a dozen digits. The count for a square is 2^(side/2) times a square.
    cosines = [4 * math.cos(math.pi * k / 15) ** 2 for k in range(1, 8)]
    count = count_tilings(box(14, 14), [DOMINO] * 98)["board"]
    assert count == pytest.approx(math.prod(map(sum, itertools.product(cosines, cosines))), rel=1e-12)
    assert count == 2**7 * math.isqrt(count // 2**7) ** 2 > 2**64


def test_a_count_beyond_the_limit_is_refused():
    with pytest.raises(InputError, match="too many tilings"):
        count_tilings(box(4, 64), [DOMINO] * 80 + [Piece(((0, 0),))] * 96)


@pytest.mark.parametrize(
    ("puzzle", "counts"),
    [
        # Free and one-sided polyominoes, polyhexes and polycubes.
        (box(10, 10), [1, 1, 2, 5, 12, 35, 108, 369, 1285, 4655]),
        (box(8, 8, flip=False), [1, 1, 2, 7, 18, 60, 196, 704]),
        (box(12, 12, grid=HEX), [1, 1, 3, 7, 22, 82, 333, 1448]),
        (box(12, 12, grid=HEX, flip=False), [1, 1, 3, 10, 33, 147, 620]),
        (box(7, 6, 6, grid=CUBE), [1, 1, 2, 7, 23, 112, 607]),
        (box(7, 6, 6, grid=CUBE, flip=False), [1, 1, 2, 8, 29, 166, 1023]),
    ],
)
def test_numbers_of_shapes(puzzle, counts):
    assert list(count_shapes(puzzle, len(counts)).values()) == counts
