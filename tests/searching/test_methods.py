"""The local searches, on questions whose answers brute force knows."""

import itertools
from dataclasses import replace

import pytest

from calsynth import InputError, Options, Question, collect, load_puzzle, load_set, synthesize
from calsynth.kernel.annealing import Costs
from calsynth.kernel.census import Exhauster
from calsynth.kernel.shapes import ShapeList
from calsynth.model.budget import UNLIMITED
from calsynth.model.grids import HEX
from calsynth.synth.certify import score
from calsynth.synth.local.relabelling import best_board
from calsynth.synth.methods import METHODS
from calsynth.testing.brute_force import answering_sets, random_puzzle, targets_by_set

BOARD = random_puzzle(3, cells=12, groups=(3, 3))
REFUSING = Question(BOARD, 4, forbidden=("a1 b1",))


def alone(method, **options):
    return Options(**{"method": method, "fallback": False, "jobs": 1, "time_limit": 60} | options)


def best_value(method, question):
    """After a fixed amount of work, since a local search cannot tell when it is done."""
    reports = itertools.islice(METHODS[method](question, Options(), UNLIMITED), 300)
    scores = [score(question, report.pieces) for report in reports if report.pieces]
    return max(reached.value(question) for reached in scores if not reached.faults(question))


@pytest.mark.parametrize("method", ["anneal", "complete"])
@pytest.mark.parametrize("rules", [{}, {"distinct": True}, {"min_size": 2, "max_size": 4}], ids=str)
def test_every_set_of_a_small_board_is_reached(method, rules):
    question = Question(BOARD, 4, required=BOARD.targets[:4], **rules)
    expected = answering_sets(question)
    assert set(collect(question, len(expected), alone(method)).sets) == expected


@pytest.mark.parametrize("method", ["anneal", "climb", "rigid"])
def test_every_refusing_set_is_reached(method):
    expected = answering_sets(REFUSING)
    assert set(collect(REFUSING, len(expected), alone(method)).sets) == expected


def test_annealing_reaches_the_most_targets():
    question = Question(BOARD, 2, maximize=True)
    most = max(map(len, targets_by_set(question).values()))
    assert best_value("anneal", question) == most < len(question.required)


@pytest.mark.parametrize("method", ["anneal", "climb", "rigid"])
def test_the_most_refusals_are_reached(method):
    question = Question(BOARD, 4, required=BOARD.targets[:4], forbidden=BOARD.targets[4:], maximize=True)
    tiled = (targets for targets in targets_by_set(question).values() if targets.issuperset(question.required))
    most = max(len(set(question.forbidden) - targets) for targets in tiled)
    assert best_value(method, question) == most > 1
    assert "refusing as many as possible of a1 b1" in question.describe()


@pytest.mark.parametrize("method", ["anneal", "climb", "rigid"])
def test_labels_move_when_nothing_else_helps(method):
    question = Question(BOARD, 4, forbidden=("a1 b0",))
    assert not answering_sets(question)
    answer = synthesize(replace(question, relabel=True, max_moved=2), alone(method))
    assert (answer.status, answer.found_by) == ("found", method)
    assert len(answer.relabelled.labels.items() - BOARD.labels.items()) == 2


def test_the_best_board_undoes_a_swap():
    pieces = min(answering_sets(question := Question(BOARD, 4, forbidden=("a1 b1",))))
    one, other = BOARD.groups[0].cells[:2]
    swapped = BOARD.relabelled({"a0": other, "a1": one})
    question = replace(question, puzzle=swapped, relabel=True)
    assert score(question, pieces).faults(question)
    assert not score(question, pieces, best_board(question, swapped, pieces, Costs(), UNLIMITED)).faults(question)


def test_completing_finds_six_pieces_and_never_claims_none():
    answer = synthesize(Question(load_puzzle(), 6), alone("complete"))
    assert (answer.status, answer.found_by, len(answer.tilings)) == ("found", "complete", 366)
    assert synthesize(Question(BOARD, 2), alone("complete")).status == "unknown"


def test_the_search_gives_up_when_patience_ends():
    question = Question(BOARD, 4, required=BOARD.targets[:1])
    leaders, exhauster = ShapeList(BOARD).masks(4), Exhauster(question)
    whole = exhauster.sets(leaders)[0]
    assert set() < set(exhauster.sets(leaders, patience=2000)[0]) < set(whole)
    assert exhauster.sets(leaders)[0] == whole


@pytest.mark.parametrize(
    ("method", "question", "named"),
    [
        ("complete", REFUSING, "--forbid"),
        ("complete", Question(BOARD, 4, keep=load_set("##/#.")), "--keep"),
        ("climb", replace(REFUSING, keep=load_set("##/#.")), "--keep"),
        ("climb", Question(BOARD, 4, maximize=True), "--maximize"),
        ("rigid", replace(REFUSING, distinct=True), "--distinct"),
        ("rigid", replace(REFUSING, min_size=2), "--min-size"),
        ("rigid", Question(random_puzzle(0, grid=HEX), 3), "square grid"),
    ],
)
def test_what_a_method_cannot_express_is_named(method, question, named):
    with pytest.raises(InputError, match=named):
        synthesize(question, alone(method))


@pytest.mark.parametrize("question", [Question(BOARD, 4), REFUSING], ids=["tiling", "refusing"])
@pytest.mark.parametrize("method", ["anneal", "climb", "rigid", "cegar"])
def test_one_job_and_one_seed_give_one_answer(method, question):
    first, second = (synthesize(question, alone(method, seed=5, fallback=True)) for _ in range(2))
    assert first.pieces == second.pieces != ()
