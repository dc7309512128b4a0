"""results/refusing/climb.py, on small boards and against its record."""

import json
import shutil
from importlib import import_module
from pathlib import Path

import pytest

from calsynth import Question, load_puzzle
from calsynth.jobs.ledger import read_ledger
from calsynth.model.piece_text import parse_pieces
from calsynth.model.result_files import from_record
from calsynth.model.shapes import canonical_set
from calsynth.testing.brute_force import random_puzzle, targets_by_set

RECORDS = Path(__file__).parents[2] / "results/refusing"
# Most small boards have no refuser to improve, and on some the climb is stuck at a lesser one.
SEEDS = 9, 3, 7, 11, 16


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(RECORDS)
    return import_module("climb")


def small_question(seed):
    puzzle = random_puzzle(seed, 12, (2, 3))
    return Question(puzzle, puzzle.area, required=puzzle.targets[2:], forbidden=puzzle.targets[:2])


def refusers_by_brute_force(question):
    """The sets with two rigid pieces or more, and their ranks, the best first."""
    return sorted(
        ((-len(refused), count), list(map(str, pieces)))
        for count in range(2, question.pieces + 1)
        for pieces, tiled in targets_by_set(Question(question.puzzle, count)).items()
        if tiled >= {*question.required} and pieces[1].size > 2 and (refused := {*question.forbidden} - tiled)
    )


def test_a_change_is_of_one_cell(script):
    shop = load_puzzle()
    (bar,) = parse_pieces(["####"], shop.grid)
    sizes = [piece.size for piece in set(canonical_set(script.changed(bar, shop), shop.grid, True))]
    # The bar of three; the tetrominoes I, L and T; the pentominoes I, L and Y.
    assert sorted(sizes) == [3, 4, 4, 4, 5, 5, 5]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_climb_goes_from_the_worst_refuser_to_the_best(script, seed, tmp_path):
    question = small_question(seed)
    (best, _), *_, (_, worst) = refusers_by_brute_force(question)
    reached = [
        min((-len(each.rejected), len(each.pieces)) for each in found.refusers)
        for found in (script.climb(question, [worst], steps, tmp_path / "climb.db") for steps in (1, 1000))
    ]
    assert reached[0] > reached[1] == best


def test_a_climb_resumes(script, tmp_path):
    question = small_question(SEEDS[0])
    _, worst = refusers_by_brute_force(question)[-1]
    script.climb(question, [worst], 4, tmp_path / "whole.db")
    script.climb(question, [worst], 2, tmp_path / "cut.db")
    script.climb(question, [], 4, tmp_path / "cut.db")
    whole, cut = ([step.result for step in read_ledger(tmp_path / name)[1].values()] for name in ("whole.db", "cut.db"))
    assert whole == cut and len(whole) == 4


def test_the_record_is_what_its_ledger_holds(script, tmp_path):
    stored = json.loads((RECORDS / "climb.json").read_text())
    question, steps = from_record(stored).question, stored["effort"]["climb"]["runs"]
    found = script.climb(question, [], steps, shutil.copy(RECORDS / "climb.db", tmp_path))
    assert found == from_record(stored)
    assert {(9, 4), (10, 5), (11, 5), (12, 5)} <= {(len(each.pieces), len(each.rejected)) for each in found.refusers}
