"""The verifier refuses each kind of damage, and its own search agrees with brute force."""

import ast
import inspect
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from calsynth import Budget, OutOfTime, Piece, Question, load_puzzle, parse_piece, verify, verify_set
from calsynth.kernel.boards import board_of
from calsynth.kernel.tiling import find_places
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.model.puzzles import Puzzle
from calsynth.model.shapes import components, has_hole, orientations
from calsynth.model.tilings import LETTERS, read_tiling, write_tiling
from calsynth.synth.certify import certify_in_time
from calsynth.testing.brute_force import random_puzzle, tilings_by_set
from calsynth.verify import MaskVerifier, Verifier, can_tile, set_problems, tiling_problem, verify_answer

GRIDS = (SQUARE, HEX, CUBE)


@cache
def small_sets(seed, grid, flip, fit=False):
    """A random puzzle, and for each of its targets the sets of three pieces that brute force can place."""
    puzzle = random_puzzle(seed, cells=7 if fit else 9, grid=grid, flip=flip)
    return puzzle, {target: tilings_by_set(puzzle.region(target), 3, grid, flip, fit) for target in puzzle.targets}


@st.composite
def answers(draw):
    """A valid answer on a random board: a set, required to solve all that it does and forbidden the rest."""
    puzzle, sets = small_sets(draw(st.integers(0, 3)), draw(st.sampled_from(GRIDS)), draw(st.booleans()))
    pieces = draw(st.sampled_from(sorted(set().union(*sets.values()))))
    solved = tuple(target for target in sets if pieces in sets[target])
    question = Question(puzzle, 3, required=solved, forbidden=tuple(set(sets) - set(solved)))
    answer = certify_in_time(question, pieces, "test")
    assert verify_answer(answer).valid
    return answer


def refusal(answer, **damage):
    verdict = verify_answer(replace(answer, **damage))
    assert not verdict.valid
    return "\n".join(verdict.problems)


def assert_tiling_refused(answer, target, placements, cause):
    damaged = replace(answer, tilings={**answer.tilings, target: write_tiling(answer.puzzle, placements)})
    verdict = verify_answer(damaged)
    assert verdict.unsolved == (target,)
    (problem,) = verdict.problems
    assert problem.startswith(f"{target}: ") and cause in problem


def pick_tiling(answer, random):
    target = random.choice(answer.question.required)
    return target, [list(cells) for cells in read_tiling(answer.puzzle, answer.tilings[target])]


damages = given(answers(), st.randoms(use_true_random=False))


@damages
def test_an_overlap(answer, random):
    target, placements = pick_tiling(answer, random)
    placements[2].append(random.choice(placements[random.randrange(2)]))
    assert_tiling_refused(answer, target, placements, "overlap")


@damages
def test_a_gap(answer, random):
    target, placements = pick_tiling(answer, random)
    cells = random.choice(placements)
    cells.remove(gap := random.choice(cells))
    assert_tiling_refused(answer, target, placements, f"{gap} is left uncovered")


@damages
def test_a_covered_date(answer, random):
    target, placements = pick_tiling(answer, random)
    random.choice(placements).append(cell := random.choice(answer.puzzle.open_cells(target)))
    assert_tiling_refused(answer, target, placements, f"covers {answer.puzzle.labels[cell]}")


@damages
def test_the_tiling_of_another_date(answer, random):
    target = random.choice(answer.question.required)
    other = random.choice([other for other in answer.puzzle.targets if other != target])
    assert f"{other}: " in refusal(answer, tilings={**answer.tilings, other: answer.tilings[target]})


@damages
def test_a_missing_target(answer, random):
    target = random.choice(answer.question.required)
    tilings = {other: tiling for other, tiling in answer.tilings.items() if other != target}
    assert refusal(answer, tilings=tilings) == f"{target}: no tiling"


@given(st.sampled_from(GRIDS), st.integers(0, 1000))
def test_a_mirrored_one_sided_piece(grid, seed):
    piece = Piece(random_puzzle(seed, cells=7, groups=(), grid=grid).cells)
    turned = orientations(piece, grid, False)
    assume(len(turned) < len(orientations(piece, grid, True)))
    for cells in orientations(piece, grid, True):
        board = Puzzle("outline", grid, False, cells)
        tiling = write_tiling(board, [cells])
        expected = None if cells in turned else "piece A is mirrored, but is one-sided"
        assert tiling_problem(board, [piece], "board", tiling) == expected
        assert tiling_problem(board, [replace(piece, two_sided=True)], "board", tiling) is None
        assert tiling_problem(replace(board, flip=True), [piece], "board", tiling) is None


@damages
def test_a_split_piece(answer, random):
    """Two pieces trade cells, and the set is redrawn to match, so that only connectivity is at fault."""
    target, placements = pick_tiling(answer, random)
    first, second = random.sample(placements, 2)
    first.append(second.pop(random.randrange(len(second))))
    second.append(first.pop(random.randrange(len(first) - 1)))
    split = [n for n, cells in enumerate(placements) if len(components(cells, answer.puzzle.grid)) > 1]
    assume(split)
    assert refusal(
        answer,
        question=Question(answer.puzzle, 3, required=(target,)),
        pieces=tuple(Piece(tuple(cells)) for cells in placements),
        tilings={target: write_tiling(answer.puzzle, placements)},
        rejected=(),
    ) == "\n".join(f"piece {LETTERS[n]} is not connected" for n in split)


@given(answers())
def test_one_piece_too_many(answer):
    assert refusal(answer, question=replace(answer.question, pieces=2)) == "the set has 3 pieces, not 2"
    assert "cover 8 cells, but the board needs 7" in refusal(
        answer, pieces=(*answer.pieces, parse_piece("#", answer.puzzle.grid))
    )


@damages
def test_a_false_refusal(answer, random):
    target = random.choice(answer.question.required)
    assert refusal(answer, rejected=(target,)) == f"{target}: listed as rejected, but is not"
    others = tuple(other for other in answer.question.required if other != target)
    assume(others)
    question = Question(answer.puzzle, 3, required=others, forbidden=(target,))
    tilings = {other: answer.tilings[other] for other in others}
    assert refusal(answer, question=question, tilings=tilings, rejected=()) == f"{target}: forbidden, but has a tiling"


@given(answers(), st.sampled_from([-1, 1]), st.booleans())
def test_a_false_value(answer, error, count_refusals):
    question = answer.question if count_refusals else Question(answer.puzzle, 3)
    answer = certify_in_time(replace(question, maximize=True), answer.pieces, "test")
    assert verify_answer(answer).valid
    assert refusal(answer, value=answer.value + error).endswith(f"but is {answer.value}")
    assert "upper bound" in refusal(answer, upper_bound=answer.value - 1)


@given(answers())
def test_an_illegal_relabelling(answer):
    puzzle, free = answer.puzzle, replace(answer.question, relabel=True)
    cell = {label: cell for cell, label in puzzle.labels.items()}
    within = puzzle.relabelled({"b0": cell["b1"], "b1": cell["b0"]})
    across = puzzle.relabelled({"a0": cell["b0"], "b0": cell["a0"]})
    assert "does not allow" in refusal(answer, relabelled=within)
    assert "left the cells of its group" in refusal(answer, question=free, relabelled=across)
    assert "2 labels have moved" in refusal(answer, question=replace(free, max_moved=1), relabelled=within)
    assert "other rules" in refusal(answer, question=free, relabelled=replace(puzzle, flip=not puzzle.flip))


@given(answers())
def test_a_false_witness_is_not_believed(answer):
    assume(answer.question.forbidden)
    verifier = Verifier(answer.puzzle, answer.pieces)
    assert all(verifier.read(target, next(iter(answer.tilings.values()))) for target in answer.question.forbidden)
    assert verify_answer(answer, verifier=verifier).rejected == answer.question.forbidden


@given(answers())
def test_a_tiling_of_no_target(answer):
    assert refusal(answer, tilings={**answer.tilings, "z9": ()}) == "z9: not a target of this board"


@pytest.mark.parametrize(
    ("rules", "pieces", "problem"),
    [
        ({"min_size": 2}, "###/### #", "piece B has 1 cells, outside the size range"),
        ({"max_size": 5}, "###/### #", "piece A has 6 cells, outside the size range"),
        ({"distinct": True, "fit": True}, "##/#. .#/##", "two pieces are alike"),
        ({"no_holes": True, "pieces": 1}, "###/#.#/##.", "piece A has a hole"),
        ({"keep": (parse_piece("###"),)}, "##/## ##/#.", "a piece that was to be kept is missing"),
        ({}, "~##./.## ###", "piece A is marked ~, but the question allows it no flips"),
    ],
)
def test_a_broken_rule(rules, pieces, problem):
    question = Question(random_puzzle(0, cells=9, flip=False), **{"pieces": 2} | rules)
    assert list(set_problems(question, list(map(parse_piece, pieces.split())))) == [problem]


@given(st.sampled_from(GRIDS), st.integers(0, 1000), st.integers(1, 16))
def test_holes_agree_with_the_model(grid, seed, size):
    board = random_puzzle(seed, cells=size + 1, groups=(), grid=grid)
    piece = Piece(components(set(board.cells) - {board.cells[size // 2]}, grid)[0])
    assert any(set_problems(Question(board, 1, fit=True, no_holes=True), [piece])) == has_hole(piece, grid)


@pytest.mark.parametrize("fit", [False, True])
@pytest.mark.parametrize("flip", [True, False])
@pytest.mark.parametrize("grid", GRIDS, ids=lambda grid: grid.name)
def test_the_search_agrees_with_brute_force(grid, flip, fit):
    outcomes = set()
    for seed in range(3):
        puzzle, sets = small_sets(seed, grid, flip, fit)
        for pieces in sorted(set().union(*sets.values()))[:40]:
            for target in sets:
                assert can_tile(puzzle, pieces, target, fit) == (pieces in sets[target])
                outcomes.add(pieces in sets[target])
    assert outcomes == {True, False}


def test_the_search_is_not_limited_by_the_depth_of_the_stack():
    board = Puzzle("large", SQUARE, True, parse_piece("/".join(["#" * 16] * 16)).cells)
    assert can_tile(board, [parse_piece("##")], "board", fit=True)


def test_the_search_can_be_stopped():
    """Dominoes on a chessboard without two opposite corners, which takes long to refute."""
    cells = parse_piece("/".join(["#" * 16] * 16)).cells[1:-1]
    with pytest.raises(OutOfTime):
        can_tile(Puzzle("mutilated", SQUARE, True, cells), [parse_piece("##")] * 127, "board", budget=Budget(0.05))


def test_the_shop_puzzle_needs_its_flips():
    puzzle = load_puzzle()
    assert verify_set(Question(puzzle, 8), puzzle.pieces).valid
    one_sided = replace(puzzle, flip=False)
    verdict = verify_set(Question(one_sided, 8), puzzle.pieces)
    assert not verdict.valid and not can_tile(one_sided, puzzle.pieces, verdict.unsolved[0])


def test_the_verifier_borrows_no_geometry():
    imports = [node for node in ast.walk(ast.parse(inspect.getsource(verify))) if isinstance(node, ast.ImportFrom)]
    borrowed = {name.name for node in imports if node.module.startswith("calsynth") for name in node.names}
    makers_rules = {"range_phrase", "Verdict"}
    assert borrowed - makers_rules <= {
        "Answer",
        "Budget",
        "LETTERS",
        "Piece",
        "Puzzle",
        "Question",
        "Target",
        "UNLIMITED",
    }


@given(answers(), st.data())
def test_masks_are_read_as_strictly_as_drawings(answer, data):
    puzzle, pieces, board = answer.puzzle, answer.pieces, board_of(answer.puzzle)
    verifier = MaskVerifier(puzzle, board.cells)
    targets, places = find_places(puzzle, pieces, puzzle.targets)
    assert tuple(targets) == answer.question.required and verifier.all_right(pieces, targets, places)
    assert not verifier.all_right(pieces, targets, [own[1:] for own in places])
    assert not verifier.all_right(pieces[1:], targets, places[1:])

    # Any masks at all: placements of any of the pieces, mirrored or not, and mere sets of cells.
    target = data.draw(st.sampled_from(targets))
    layout = [own[targets.index(target)] for own in places]
    others = [mask for piece in pieces for mask in board.placements(piece, True)]
    layout[data.draw(st.integers(0, 2))] = data.draw(st.sampled_from(layout + others) | st.integers(0, board.full))
    layout, target = data.draw(st.permutations(layout)), data.draw(st.sampled_from([target, *puzzle.targets]))
    parts = [board.cells_of(mask) for mask in layout]
    right = sorted(cell for part in parts for cell in part) == sorted(puzzle.region(target)) and all(
        part and Piece(part).cells in orientations(piece, puzzle.grid, puzzle.flip)
        for piece, part in zip(pieces, parts, strict=True)
    )
    assert verifier.all_right(pieces, [target], [[mask] for mask in layout]) == right


def test_masks_that_overlap_or_mirror_are_refused():
    shop = load_puzzle()
    board, dates = board_of(shop), ["Jan 1"]
    _, places = find_places(shop, shop.pieces, shop.targets)
    assert MaskVerifier(shop, board.cells).all_right(shop.pieces, shop.targets, places)
    assert not MaskVerifier(replace(shop, flip=False), board.cells).all_right(shop.pieces, shop.targets, places)
    # Two monominoes on one cell add up to the next cell.
    verifier, single = MaskVerifier(shop, board.cells), parse_piece("#")
    masks = [board.mask([cell]) for cell in shop.region("Jan 1")]
    assert verifier.all_right([single] * 41, dates, [[mask] for mask in masks])
    top = masks.pop(masks.index(max(masks)))
    assert not verifier.all_right([single] * 41, dates, [[mask] for mask in [*masks, top >> 1]])
    assert not verifier.all_right([single] * 42, dates, [[mask] for mask in [*masks, top >> 1, top >> 1]])
