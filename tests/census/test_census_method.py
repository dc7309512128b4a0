"""The census as a method of `synth`, and as a record that `synth` quotes."""

from dataclasses import replace

import pytest

from calsynth import JobOptions, Options, Question, load_puzzle, parse_piece, synthesize, take_census
from calsynth.model.budget import UNLIMITED
from calsynth.synth.census.method import is_quick, search
from calsynth.synth.census.quoting import quoted_none, rules_out
from calsynth.testing.brute_force import answering_sets, random_puzzle, values

SHOP = load_puzzle()
CENSUS = Options(method="census", fallback=False, jobs=1)


@pytest.mark.parametrize("pieces", [1, 2, 3, 4])
def test_it_answers_as_brute_force_does(pieces):
    question = Question(random_puzzle(3, cells=11), pieces)
    answer, sets = synthesize(question, CENSUS), answering_sets(question)
    if sets:
        assert (answer.status, answer.found_by) == ("found", "census") and answer.pieces in sets
    else:
        assert (answer.status, answer.evidence.kind) == ("none", "exhaustive search")


@pytest.mark.parametrize("rules", [{}, {"min_size": 2}, {"distinct": True}])
@pytest.mark.parametrize("pieces", [1, 2, 3])
def test_it_proves_the_most_targets(pieces, rules):
    question = Question(random_puzzle(5, cells=12, groups=(3, 4)), pieces, maximize=True, **rules)
    answer, best = synthesize(question, CENSUS), max(values(question).values())
    assert (answer.value, answer.upper_bound, answer.evidence.kind) == (best, best, "exhaustive search")


@pytest.mark.parametrize("pieces", [2, 3])
def test_the_bound_falls_step_by_step(pieces):
    question = Question(random_puzzle(5, cells=12, groups=(3, 4)), pieces, min_size=3, maximize=True)
    bounds = [finding.upper_bound for finding in search(question, CENSUS, UNLIMITED) if finding.evidence]
    assert bounds[0] == len(question.required) - 1 and bounds[-1] == max(values(question).values())
    assert len(set(bounds)) > 2 and bounds == sorted(bounds, reverse=True)


@pytest.mark.parametrize("pieces", [1, 2])
def test_one_and_two_pieces_on_the_real_board(pieces):
    assert synthesize(Question(SHOP, pieces), CENSUS).status == "none"


def test_when_it_is_quick():
    assert [is_quick(Question(SHOP, pieces)) for pieces in range(1, 7)] == [True] * 4 + [False] * 2
    assert is_quick(Question(random_puzzle(3, cells=11), 5))
    assert not is_quick(Question(SHOP, 4, required=SHOP.targets[:3]))
    assert not is_quick(Question(SHOP, 4, relabel=True))
    assert not is_quick(Question(load_puzzle("weekday"), 4))


@pytest.mark.parametrize(
    "question",
    [
        Question(SHOP, 5),
        Question(SHOP, 4, min_size=3, distinct=True),
        Question(replace(SHOP, name="mine", flip=False), 5, keep=(parse_piece("###"),)),
        Question(SHOP, 5, forbidden=SHOP.impossible, maximize=True),
        Question(SHOP, 5, required=SHOP.all_targets),
    ],
)
def test_the_record_is_quoted(question):
    evidence = quoted_none(question)
    assert evidence.scope == question.describe()
    assert "quoted" in evidence.detail and "calsynth verify" in evidence.detail


@pytest.mark.parametrize(
    "question",
    [
        Question(SHOP, 6),
        Question(SHOP, 5, required=SHOP.targets[1:]),
        Question(SHOP, 5, forbidden=SHOP.targets[:1]),
        Question(SHOP, 5, fit=True),
        Question(SHOP, 5, maximize=True),
        Question(SHOP, 5, relabel=True),
        Question(replace(SHOP, cells=(*SHOP.cells, (6, 3))), 5),
        Question(load_puzzle("weekday"), 5),
    ],
)
def test_the_record_says_nothing_of_other_questions(question):
    assert quoted_none(question) is None


def test_a_restricted_or_unfinished_census_rules_out_nothing():
    question, one_job = Question(replace(random_puzzle(3, cells=11), flip=False), 1), JobOptions(jobs=1)
    census = take_census(question, one_job)
    assert rules_out(census, question)
    assert not rules_out(census, Question(replace(question.puzzle, flip=True), 1))
    assert not rules_out(replace(census, status="unknown"), question)
    assert not rules_out(replace(census, largest=(1, 3)), question)
    assert not rules_out(replace(census, question=replace(question, no_holes=True)), question)


def test_a_none_under_maximize_is_only_about_sets_that_solve_a_target():
    """The piece ##./###/.## obeys the rule and scores 0, but `any_set` does not come upon it."""
    answer = synthesize(Question(random_puzzle(0, 8, (2,)), 1, maximize=True, max_arm=0), CENSUS)
    assert answer.status == "none" and answer.evidence.scope.endswith(", even on one target")
