import math
import random
import statistics
from collections import Counter
from dataclasses import replace

import pytest

from calsynth import (
    Budget,
    InputError,
    Options,
    OutOfTime,
    Piece,
    Question,
    find_extreme,
    load_puzzle,
    load_set,
    measure_difficulty,
    rank_sets,
)
from calsynth.model.grids import CUBE, HEX, SQUARE, translate
from calsynth.model.puzzle_files import parse_puzzle
from calsynth.model.shapes import canonical_set, orientations
from calsynth.testing.brute_force import answering_sets, random_puzzle, tilings_by_set

SHOP = load_puzzle()
DUST = replace(SHOP, pieces=load_set("## " * 10 + "# " * 21))


def defined_effort(puzzle, pieces, target):
    """docs/difficulty.md, word for word."""
    shapes = Counter(canonical_set(pieces, puzzle.grid, puzzle.flip))
    placements = {
        shape: [
            {translate(cell, tuple(a - b for a, b in zip(anchor, pose[0], strict=True))) for cell in pose}
            for pose in orientations(shape, puzzle.grid, puzzle.flip)
            for anchor in puzzle.cells
        ]
        for shape in shapes
    }

    def search(free, left):
        if not free:
            return Counter(nodes=1, tilings=1)
        by_shape = {shape: [(shape, cells) for cells in placements[shape] if cells <= free] for shape in left}
        choices = [options for shape, options in by_shape.items() if left[shape] == 1 or not options]
        choices += [[o for options in by_shape.values() for o in options if cell in o[1]] for cell in sorted(free)]
        below = (search(free - cells, left - Counter([shape])) for shape, cells in min(choices, key=len))
        return sum(below, Counter(nodes=1))

    effort = search(set(puzzle.region(target)), shapes)
    return effort["nodes"], effort["tilings"]


@pytest.mark.parametrize("seed", range(12))
def test_the_kernel_follows_the_definition(seed):
    puzzle = random_puzzle(seed, 10, (2, 2), [SQUARE, HEX, CUBE][seed % 3], flip=seed % 2 == 0)
    counts = tilings_by_set(puzzle.region(puzzle.targets[0]), 4, puzzle.grid, puzzle.flip)
    for pieces in random.Random(seed).sample(sorted(counts), 3):
        efforts = measure_difficulty(puzzle, pieces).efforts
        assert efforts == {target: defined_effort(puzzle, pieces, target) for target in puzzle.targets}
        assert efforts[puzzle.targets[0]].tilings == counts[pieces]


@pytest.mark.parametrize("length", [35, 70])
def test_boards_of_several_words(length):
    puzzle = parse_puzzle(("* " * length + "\n") * 2)
    pieces = load_set(f"{'#' * (length - 2)} {'#' * (length - 2)} ## ##")
    assert measure_difficulty(puzzle, pieces).efforts["board"] == defined_effort(puzzle, pieces, "board")


def test_the_shops_set():
    difficulty = measure_difficulty(SHOP, SHOP.pieces)
    assert sum(effort.tilings for effort in difficulty.efforts.values()) == 24_405
    assert difficulty.efforts["Oct 6"] == defined_effort(SHOP, SHOP.pieces, "Oct 6")
    figures = difficulty.minimum, difficulty.mean, difficulty.maximum
    assert (figures, difficulty.hardest) == (pytest.approx((47.9, 108.9, 303.6), abs=0.05), "Mar 18")


def test_the_posts_figures_are_those_of_the_set_with_w_for_z():
    pieces = load_set("###/### L N P U V Y W")
    difficulty = measure_difficulty(SHOP, pieces)
    assert (round(difficulty.mean, 1), difficulty.maximum) == (176.3, 1478)
    assert defined_effort(SHOP, pieces, difficulty.hardest) == difficulty.efforts[difficulty.hardest]


def test_neither_order_nor_drawing_of_the_pieces_counts():
    redrawn = [Piece(tuple((c, r) for r, c in piece.cells)) for piece in reversed(SHOP.pieces)]
    assert measure_difficulty(SHOP, redrawn, ["Jan 1"]) == measure_difficulty(SHOP, SHOP.pieces, ["Jan 1"])


def test_an_endless_search_can_be_stopped():
    with pytest.raises(OutOfTime):
        measure_difficulty(SHOP, DUST.pieces, budget=Budget(0.05))


def test_a_ranking_puts_failing_sets_last_and_names_those_left_out():
    sets = {"failing": replace(SHOP, flip=False), "shop": SHOP, "easy": load_puzzle("therammer-tetromino")}
    ranking = rank_sets(sets, SHOP.targets[::30], jobs=2)
    assert list(ranking.difficulties) == ["easy", "shop", "failing"]
    assert ranking.difficulties["failing"].unsolved
    assert rank_sets({"dust": DUST}, time_limit=0.1).unmeasured == ("dust",)


@pytest.mark.parametrize(("aim", "best"), [("easiest", min), ("hardest", max)])
def test_climbs_reach_the_extremes_of_a_small_board(aim, best):
    question = Question(random_puzzle(3, 11, (2, 2)), 4)
    means = [measure_difficulty(question.puzzle, pieces).mean for pieces in answering_sets(question)]
    answer = find_extreme(question, aim, Options(method="anneal", jobs=1), climbs=3)
    assert len(set(means)) > 6
    assert answer.status == "found"
    assert answer.stats["difficulty"] == best(means) == measure_difficulty(question.puzzle, answer.pieces).mean


def test_climbs_refuse_what_they_cannot_keep():
    with pytest.raises(InputError, match="--relabel"):
        find_extreme(Question(SHOP, 8, relabel=True), "easiest")


def test_the_most_even_sets_of_a_small_board():
    question = Question(random_puzzle(3, 11, (2, 2)), 4)
    measured = [measure_difficulty(question.puzzle, pieces) for pieces in answering_sets(question)]
    deviations = [statistics.pstdev(map(math.log, each.by_target.values())) for each in measured]
    evenest = find_extreme(question, "evenest", Options(method="anneal", jobs=1), climbs=6)
    assert evenest.stats["unevenness"] == pytest.approx(math.exp(min(deviations)))
    counts = [[effort.tilings for effort in each.efforts.values()] for each in measured]
    narrowest = find_extreme(question, "narrowest", Options(jobs=1))
    fewest, most = narrowest.question.tilings
    assert narrowest.status == "found" and most / fewest == min(max(each) / min(each) for each in counts)
