"""Arguments as a program naturally gives them."""

from dataclasses import replace

import numpy as np
import pytest

import calsynth
from calsynth import InputError, Question, load_puzzle, load_set, parse_piece
from calsynth.model.question_files import question_from_record, question_record
from calsynth.model.records import format_json

PLAIN, SMALL = load_puzzle(), load_puzzle("m3-d9-w4")


def test_a_question_on_all_dates_stays_so_on_another_board():
    small = Question(SMALL, 4)
    for question in (small, replace(small, distinct=False), question_from_record(question_record(small))):
        assert replace(question, puzzle=PLAIN, pieces=7) == Question(PLAIN, 7)


def test_dates_that_were_named_stay_on_another_board():
    assert replace(Question(SMALL, 4, required=SMALL.targets), puzzle=PLAIN).required == SMALL.targets
    assert replace(Question(SMALL, 4), puzzle=PLAIN, required=("Oct 6",)).required == ("Oct 6",)
    listed = replace(Question(SMALL, 4), puzzle=PLAIN, required=list(SMALL.targets))
    assert replace(listed, pieces=5).required == SMALL.targets


def test_a_range_of_tilings_may_end_at_infinity():
    assert Question(PLAIN, 7, tilings=(3, np.inf)).tilings == (3, None)


def test_one_target_needs_no_tuple():
    assert Question(PLAIN, 7, required="Oct 6", forbidden="Feb 30") == Question(
        PLAIN, 7, 1, None, ("Oct 6",), ("Feb 30",)
    )


def test_numpy_integers_can_be_saved():
    def asked(number):
        return Question(PLAIN, number(7), max_size=number(9), tilings=(number(2), number(9)), max_box=(number(4),))

    assert format_json(question_record(asked(np.int64))) == format_json(question_record(asked(int)))


def test_pieces_to_keep_are_not_texts():
    with pytest.raises(InputError, match="`keep` takes pieces"):
        Question(PLAIN, 7, keep=["L5"])


def test_a_verdict_is_true_only_if_it_is_valid():
    question = Question(PLAIN, 8, required=("Oct 6",))
    assert calsynth.verify_set(question, PLAIN.pieces)
    assert not calsynth.verify_set(replace(question, max_size=5), PLAIN.pieces)


def test_pieces_may_come_from_an_iterator():
    assert calsynth.explain(PLAIN, iter(PLAIN.pieces), "Oct 6") is None
    assert calsynth.count_tilings(PLAIN, iter(PLAIN.pieces), ["Oct 6"]) == {"Oct 6": 7}
    assert len(calsynth.solve(PLAIN, iter(PLAIN.pieces), "Oct 6", limit=3)) == 3


def test_a_grid_may_be_given_by_its_name():
    assert len(load_set("soma", "cube")) == 7
    assert parse_piece("#./.#", "hex").size == 2
