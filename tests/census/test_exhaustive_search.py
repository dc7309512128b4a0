"""The kernel's search loses no set and invents none."""

import random
from dataclasses import replace

import pytest

from calsynth import Question, load_puzzle, load_set
from calsynth.kernel.boards import board_of
from calsynth.kernel.census import Exhauster, Halver
from calsynth.kernel.shapes import ShapeList
from calsynth.kernel.tiling import solved_targets
from calsynth.model.budget import UNLIMITED
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.model.piece_text import parse_piece
from calsynth.model.puzzles import Group
from calsynth.model.shapes import canonical_set, has_hole
from calsynth.testing.brute_force import answering_sets, random_puzzle, values

LANES = (8, 4, 1)


def all_sets(question, misses=0, lanes=8):
    shapes = ShapeList(question.puzzle, question.required, misses=misses)
    leaders = [mask for size in question.sizes for mask in shapes.masks(size)]
    return Exhauster(question, misses, lanes).sets(leaders)[0]


def random_question(seed):
    generator = random.Random(seed)
    grid = generator.choice([SQUARE, SQUARE, SQUARE, HEX, CUBE])
    groups = generator.choice([(), (3,), (2, 2), (2, 3), (3, 4)])
    cells = generator.randint(8, 12 if grid == SQUARE else 9)
    puzzle = random_puzzle(seed, cells, groups, grid, flip=generator.random() < 0.5)
    required = generator.sample(puzzle.targets, generator.randint(1, len(puzzle.targets)))
    least, most = generator.choice([(1, None), (1, None), (2, None), (1, 4)])
    return Question(puzzle, generator.randint(1, 4), least, most, required=tuple(required))


def test_it_equals_brute_force_on_random_boards():
    with_sets = 0
    for question in filter(lambda question: question.sizes, map(random_question, range(120))):
        expected = sorted(answering_sets(question))
        for lanes in LANES:
            assert all_sets(question, lanes=lanes) == expected, question
        with_sets += bool(expected)
    assert with_sets > 50


def test_with_misses_it_equals_brute_force():
    gaining = 0
    for seed in range(120):
        question = replace(random_question(seed), maximize=True)
        if question.sizes and (targets := len(question.required)) > 1:
            misses = random.Random(seed).randrange(1, targets)
            expected = sorted(pieces for pieces, solved in values(question).items() if solved >= targets - misses)
            for lanes in LANES:
                assert all_sets(question, misses, lanes) == expected, question
            gaining += len(expected) > len(answering_sets(question))
    assert gaining > 30


def halves(question):
    halver = Halver(question)
    return dict(pair for target in range(len(question.required)) for pair in halver.sets(target, lambda: 1, UNLIMITED))


def test_halving_equals_brute_force():
    for seed in range(60):
        question = replace(random_question(seed), pieces=2, min_size=1, max_size=None, maximize=True)
        assert halves(question) == {pieces: solved for pieces, solved in values(question).items() if solved}, question


@pytest.mark.parametrize("gap", [15, 30])
def test_boards_of_several_words(gap):
    """Two islands far apart need a box of more than 64, then more than 128, bits."""
    cells = [(row, column + shift) for row in range(4) for column in range(2) for shift in (0, gap)][:13]
    puzzle = replace(random_puzzle(0), cells=tuple(cells), groups=(Group("a", ("a0", "a1"), (cells[0], cells[4])),))
    question = Question(puzzle, 4)
    assert all_sets(question) == sorted(answering_sets(question)) != []


def test_a_piece_with_a_hole_and_a_piece_inside_it():
    square = tuple((row, column) for row in range(3) for column in range(4))
    question = Question(replace(random_puzzle(0), cells=square, groups=()), 3)
    sets = all_sets(question)
    assert sets == sorted(answering_sets(question))
    assert any(has_hole(piece, SQUARE) for pieces in sets for piece in pieces)


@pytest.mark.parametrize(
    ("lengths", "pieces"),
    [([2] * 8 + [4], 10), ([3] * 8, 9), ([19, 20, 3], 4), ([18, 1, 1, 5], 5)],
    ids=["many dominoes", "more pockets than are measured", "pockets too large to count", "the largest that counts"],
)
def test_pockets_at_the_limits_of_their_counts(lengths, pieces):
    """The board is separate bars, as many to a row as fit in 21 columns."""
    cells, row, column = [], 0, 0
    for length in lengths:
        if column + length > 21:
            row, column = row + 2, 0
        cells += [(row, column + step) for step in range(length)]
        column += length + 1
    question = Question(replace(random_puzzle(0), cells=tuple(cells), groups=()), pieces)
    cuts = ((bar, cut) for bar, length in enumerate(lengths) for cut in range(1, length))
    sizes = {tuple(sorted([*lengths[:bar], cut, lengths[bar] - cut, *lengths[bar + 1 :]])) for bar, cut in cuts}
    assert sorted(tuple(sorted(piece.size for piece in found)) for found in all_sets(question)) == sorted(sizes)


def test_more_size_profiles_than_bits():
    """Nineteen cells can be shared among six pieces in 71 ways."""
    snake = parse_piece("#####/#...#/#.###/#.#../#.###/##...").cells
    ends = (snake[-1], snake[-3], snake[0])
    question = Question(replace(random_puzzle(0), cells=snake, groups=(Group("a", ("a0", "a1", "a2"), ends),)), 6)
    assert all_sets(question) == sorted(answering_sets(question)) != []


@pytest.mark.parametrize("lanes", LANES)
@pytest.mark.parametrize(
    ("drawing", "dates"),
    [
        ("#####/#####/###../###.. ####/###. ###/### ###/##. ###/#.. ##/#.", 366),
        ("#######/#######/#....../#...... ######/####.# ###/### ###/##. ###", 251),
    ],
    ids=["six", "five"],
)
def test_it_recovers_planted_sets(drawing, dates, lanes):
    shop, pieces = load_puzzle(), canonical_set(load_set(drawing), SQUARE, True)
    question = Question(shop, len(pieces), required=solved_targets(shop, pieces, shop.targets))
    assert len(question.required) == dates
    assert pieces in Exhauster(question, lanes=lanes).sets([board_of(shop).placements(pieces[0], True)[0]])[0]


def test_long_lists_of_remainders_that_grow_on_demand():
    """With five pieces on a full box, a target has many, and there are more targets than a branch is tried on."""
    box = tuple((row, column) for row in range(3) for column in range(4))
    groups = tuple(Group(name, tuple(f"{name}{n}" for n in range(4)), box[n::3]) for n, name in enumerate("ab"))
    question = Question(replace(random_puzzle(0), cells=box, groups=groups), 5)
    expected = sorted(answering_sets(question))
    assert expected and all(all_sets(question, lanes=lanes) == expected for lanes in LANES)
