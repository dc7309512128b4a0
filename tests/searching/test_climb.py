"""The climb: its completions against brute force, its archive, and the method on the real board."""

import itertools
import math
import random
from dataclasses import replace
from statistics import fmean

import pytest

from calsynth import Options, Question, load_puzzle, parse_piece, synthesize
from calsynth.kernel.boards import board_of, open_mask
from calsynth.kernel.completing import Completer, Completion, Costs, largest_first
from calsynth.kernel.layout_walk import LayoutWalk
from calsynth.kernel.tiling import solved_targets
from calsynth.model.budget import UNLIMITED
from calsynth.model.grids import CUBE, HEX
from calsynth.model.shapes import canonical_set
from calsynth.synth.local.archive import Archive
from calsynth.synth.local.climb import Climb
from calsynth.synth.local.pairs import partners, random_pair
from calsynth.testing import check_method
from calsynth.testing.brute_force import answering_sets, random_puzzle, targets_by_set
from calsynth.verify import set_problems

SHOP = load_puzzle()
COSTS = Costs(per_piece=0.0625, per_excess=2, per_doubling=0.5)
PLENTY = 10**9
BOARDS = {
    "square": random_puzzle(3, 13, (3, 3)),
    "one-sided": random_puzzle(1, 13, (3, 3), flip=False),
    "hex": random_puzzle(2, 11, (2, 3), HEX),
    "cube": random_puzzle(1, 11, (2, 3), CUBE),
}
RULES = {}, {"distinct": True}, {"min_size": 2}, {"max_size": 4}, {"max_tiny": 2, "tiny_size": 2}


def masks(puzzle, pieces):
    return largest_first(board_of(puzzle).placements(piece, puzzle.flip)[0] for piece in pieces)


def whole(completer, found):
    return canonical_set(completer.pieces(found), completer.board.grid, completer.board.flip)


def energy(question, pieces, tiled):
    """As its definition says, from the tilings of a brute force that also tells the pair's places."""
    puzzle, board = question.puzzle, board_of(question.puzzle)
    first, second, *others = (board.placements(board.piece(mask), puzzle.flip) for mask in masks(puzzle, pieces))

    def fills(region, placements):
        return not placements or any(fills(region - one, placements[1:]) for one in placements[0] if not one & ~region)

    total = COSTS.per_piece * len(pieces)
    for target in tiled.intersection(question.forbidden):
        region = board.full - open_mask(puzzle, target)
        taken = {one | other for one in first for other in second if not one & other and not (one | other) & ~region}
        total += 1 + COSTS.per_doubling * math.log2(sum(fills(region - cells, others) for cells in taken))
    return total


@pytest.mark.parametrize("pieces", [4, 5])
@pytest.mark.parametrize("board", BOARDS)
def test_each_pair_gives_its_best_set_for_each_pattern(board, pieces):
    puzzle = BOARDS[board]
    question = Question(puzzle, pieces, required=puzzle.targets[::2], forbidden=puzzle.targets[1::2])
    expected = {}
    for each, tiled in targets_by_set(question).items():
        if tiled.issuperset(question.required):
            refused = tuple(target for target in question.forbidden if target not in tiled)
            expected.setdefault(masks(puzzle, each)[:2], {})[each] = refused, energy(question, each, tiled)
    assert len(expected) > 3
    # An excess costs so much here that it never hides a set within the rules.
    completer = Completer(question, range(pieces, pieces + 1), COSTS._replace(per_excess=100))
    for pair, sets in expected.items():
        if pair[1].bit_count() == 1:
            continue  # Its completions may have dominoes, and so belong to other pairs.
        least = {}
        for found in completer.complete(pair, PLENTY):
            if not found.excess and found.shapes[:2] == pair:
                refused, true_energy = sets[whole(completer, found)]
                assert found.refused == refused and found.energy == pytest.approx(true_energy)
                least[refused] = min(found.energy, least.get(refused, math.inf))
        if all(masks(puzzle, each)[2].bit_count() < max(3, pair[1].bit_count()) for each in sets):
            assert least == pytest.approx(dict(sorted(sets.values(), reverse=True)))


@pytest.mark.parametrize(("board", "rules"), [*itertools.product(["square", "hex"], RULES), ("cube", {})], ids=str)
def test_the_pairs_give_just_the_sets_that_answer(board, rules):
    puzzle = BOARDS[board]
    splits = itertools.permutations(puzzle.targets[:6], 2)
    questions = (Question(puzzle, 4, required=[one], forbidden=[other], **rules) for one, other in splits)
    question = next(filter(answering_sets, questions))
    loose = Question(puzzle, 4, max_size=question.max_size)
    completer, met = Completer(question, range(4, 5), COSTS), set()
    for pair in {masks(puzzle, each)[:2] for each in targets_by_set(loose)}:
        sets = completer.complete(pair, PLENTY, limit=0)
        met |= {whole(completer, found) for found in sets if found.refused and not found.excess}
    # The pair itself may repeat a small piece, which only the verifier's rules see.
    assert {each for each in met if not (question.distinct and len(set(each)) < 4)} == answering_sets(question)


@pytest.mark.parametrize("name", ["dragonfjord", "two words"])
def test_sets_on_large_boards_solve_and_refuse_what_is_said(name):
    """Here most targets are unwatched, and are settled by the tilings of others."""
    puzzle = SHOP if name == "dragonfjord" else random_puzzle(4, 66, (4, 5))
    question = Question(puzzle, 14, forbidden=puzzle.impossible or puzzle.targets[::4])
    climb = Climb(question, range(7, 15), 1, UNLIMITED)
    met = [found for visit in itertools.islice(climb.visits(), 30) for found, _ in visit][-12:]
    assert len(met) > 3
    for found in met:
        pieces = climb.completer.pieces(found)
        assert not any(set_problems(replace(question, pieces=found.pieces), pieces))
        assert {*puzzle.all_targets} - {*solved_targets(puzzle, pieces, puzzle.all_targets)} == {*found.refused}


def test_a_kept_shape_stays_only_if_it_serves():
    question = Question(SHOP, 12, forbidden=SHOP.impossible)
    drawings = "#####../..#.###/.....#./....###", "######/###...", "###/###", "####/####/####"
    *pair, block, too_large = (masks(SHOP, [parse_piece(each)])[0] for each in drawings)
    sets = Completer(question, range(7, 13), COSTS).complete((*pair, too_large, block), PLENTY)
    assert all(block in found.shapes and too_large not in found.shapes for found in sets)
    assert (5, 10) in [(len(found.refused), found.pieces) for found in sets]


def test_a_change_is_of_one_cell_and_obeys_the_rules():
    (bar,) = masks(SHOP, [parse_piece("####")])
    free, narrow = (Completer(Question(SHOP, 9, max_box=box), range(9, 10), COSTS) for box in [(), (4, 2)])
    # The bar of three; the tetrominoes L and T; the pentominoes I, L and Y, of which I is too long for the box.
    assert sorted(map(int.bit_count, free.changed(bar))) == [3, 4, 4, 5, 5, 5]
    assert sorted(map(int.bit_count, narrow.changed(bar))) == [3, 4, 4, 5, 5]


def test_new_pairs_fit_every_date():
    question = Question(SHOP, 11, forbidden=SHOP.impossible)
    completer, generator = Completer(question, range(11, 12), COSTS), random.Random(0)
    pairs = {random_pair(question, 11, completer, generator, UNLIMITED) for _ in range(3)}
    beside = list(itertools.islice(filter(None, partners(question, min(pairs)[0], completer, UNLIMITED)), 4))
    assert len(pairs) == 3 and len(set(beside)) == 4
    for pair in (*pairs, *beside):
        pieces = [*map(board_of(SHOP).piece, pair), *[parse_piece("#")] * (SHOP.area - sum(map(int.bit_count, pair)))]
        assert len(solved_targets(SHOP, pieces, SHOP.targets)) == 366


def test_the_archive_favours_the_rare_refusal_and_leaves_a_worn_piece():
    archive = Archive()
    for number in range(1, 51):
        archive.add(Completion((1000, number), 9, 0, ("common",), 4.0), SHOP)
    archive.add(Completion((2000, 99), 9, 0, ("rare",), 4.5), SHOP)
    archive.add(Completion((3000, 98), 9, 0, ("common",), 5.0), SHOP)
    first_pieces = [archive.visit_next().found.shapes[0] for _ in range(80)]
    assert first_pieces[0] == 2000 and first_pieces.index(1000) < first_pieces.index(3000)


def test_it_conforms():
    assert check_method("climb", boards=2) > 5


@pytest.mark.parametrize("pieces", [5, 6, 7])
def test_pieces_grow_past_a_size_that_is_banned(pieces):
    question = Question(load_puzzle("m3-d9-w4"), pieces, banned=(parse_piece("##"),))
    answer = synthesize(question, Options(method="climb", jobs=1, time_limit=60))
    assert (answer.status, answer.found_by) == ("found", "climb")


def test_eleven_pieces_refuse_two_given_dates():
    question = Question(SHOP, 11, forbidden=("Apr 31", "Sep 31"))
    answer = synthesize(question, Options(method="climb", jobs=1, time_limit=120))
    assert (answer.status, answer.found_by) == ("found", "climb") and {*question.forbidden} <= {*answer.rejected}


def walk_energy(question, shapes, walk):
    """As kernel/layout_walk.py defines it."""
    puzzle, board = question.puzzle, board_of(question.puzzle)
    placements = [board.placements(board.piece(shape), puzzle.flip) for shape in shapes]
    cells = sum(map(int.bit_count, shapes))
    layouts = [sum(each) for each in itertools.product(*placements) if sum(each).bit_count() == cells]
    counts = {target: sum(not each & open_mask(puzzle, target) for each in layouts) for target in puzzle.targets}
    room = fmean(counts[target] ** -2 for target in question.required) ** -0.5
    forbidden = fmean(math.log2(counts[target] or 0.4) for target in question.forbidden)
    return forbidden - walk.room_weight * math.log2(room) + walk.per_cell * cells


WALK = LayoutWalk(0.8, 0.05, hottest=0.5, coldest=0.1, most_cells=8, moves=2_000, kept=10, steps=PLENTY)


def refusing_the_first_two(puzzle, **rules):
    return Question(puzzle, 4, required=puzzle.targets[2:], forbidden=puzzle.targets[:2], **rules)


@pytest.mark.parametrize("puzzle", [*BOARDS.values(), random_puzzle(1, 70, (3, 3))], ids=[*BOARDS, "two words"])
def test_a_walk_gives_its_best_pieces_with_their_energies(puzzle):
    question, walk = refusing_the_first_two(puzzle), WALK._replace(most_cells=puzzle.area - 1, kept=3)
    start = *random_pair(question, 4, Completer(question, range(4, 5), COSTS), random.Random(0), UNLIMITED), 1
    best, steps = walk.run(question, puzzle, start, None, 0, UNLIMITED)
    assert len({tuple(shapes) for _, shapes in best}) == walk.kept and best == sorted(best) and steps > 0
    for energy, shapes in best:
        assert sum(map(int.bit_count, shapes)) <= walk.most_cells
        assert energy == pytest.approx(walk_energy(question, shapes, walk))


def test_a_walk_reaches_the_least_energy_of_all_pairs():
    question = refusing_the_first_two(puzzle := BOARDS["square"])
    completer, shapes = Completer(question, range(4, 5), COSTS), {1}
    for _ in range(WALK.most_cells - 2):
        shapes |= {changed for shape in shapes for changed in completer.changed(shape)}
    pairs = itertools.combinations_with_replacement(shapes, 2)
    fitting = [pair for pair in pairs if sum(map(int.bit_count, pair)) <= 8 and completer.count_layouts(*pair)]
    (least, _), *_ = WALK.run(question, puzzle, (1, 1), None, 0, UNLIMITED)[0]
    assert least == pytest.approx(min(walk_energy(question, pair, WALK) for pair in fitting))


def test_a_walk_obeys_the_rules_for_pieces():
    question = refusing_the_first_two(BOARDS["square"], max_size=3)
    start = masks(question.puzzle, map(parse_piece, ["###", "###", "#"]))
    choices = Completer(question, range(4, 5), COSTS).walked(start, WALK._replace(most_cells=9, kept=100), 0)
    assert max(shape.bit_count() for shapes in choices for shape in shapes) == 3
    assert {shape.bit_count() for shapes in choices for shape in shapes[2:]} <= {3}


def test_a_pair_is_promising_within_one_refusal_of_the_best():
    archive = Archive()
    for pair, refused in ((9, 1), ""), ((9, 2), "a"), ((9, 3), "ab"), ((9, 4), "abc"):
        archive.add(Completion(pair, 9, 0, tuple(refused), 4.0), SHOP)
    assert [archive.is_promising((9, second)) for second in range(1, 6)] == [False, False, True, True, False]
