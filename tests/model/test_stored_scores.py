"""`verify` holds a stored best set's bound, and what it is said to miss, to the truth."""

from dataclasses import replace

import pytest

from calsynth import Question, load_puzzle, load_set, save_answer, verify_file
from calsynth.synth.certify import certify_in_time


@pytest.fixture(scope="module")
def best():
    question = Question(load_puzzle(), 8, required=("Jan 1", "Jan 2"), maximize=True)
    return replace(certify_in_time(question, load_set("dragonfjord"), "the shop"), upper_bound=2)


def problems(answer, folder):
    save_answer(answer, folder / "a.json")
    return verify_file(folder / "a.json").problems


def test_a_bound_above_the_number_of_targets(best, tmp_path):
    assert problems(best, tmp_path) == ()
    assert problems(replace(best, upper_bound=3), tmp_path) == ("the upper bound 3 is above the number of targets, 2",)


def test_a_target_listed_as_unsolved_that_the_set_solves(best, tmp_path):
    modest = replace(best, tilings={"Jan 1": best.tilings["Jan 1"]}, value=1)
    assert problems(modest, tmp_path) == ("Jan 2: listed as unsolved, but has a tiling",)
