"""Every built-in encoding and refiner, on every back end, against brute force."""

import itertools
import random
from dataclasses import replace

import pytest

from calsynth import Budget, Choices, Options, Question, parse_piece, synthesize
from calsynth.backends.registry import open_solver
from calsynth.encodings.encoding import ENCODINGS
from calsynth.encodings.formula import build_formula
from calsynth.model.grids import SQUARE
from calsynth.model.puzzles import Group
from calsynth.model.shapes import canonical_set
from calsynth.synth.certify import certify_in_time, score
from calsynth.synth.methods import run_method
from calsynth.testing import check_encoding, check_refiner
from calsynth.testing.brute_force import answering_sets, random_puzzle, targets_by_set, values
from calsynth.testing.questions import BOARD, NINE, ONE_SIDED, TINY, small_questions, some
from calsynth.verify import set_problems

every_encoding = pytest.mark.parametrize("encoding", ENCODINGS.built_in)
every_backend = pytest.mark.parametrize("backend", ["cnf", "cpsat"])

TWO_SIDED = some(ONE_SIDED, 2, [0, 1], keep=(parse_piece("~###/#..", SQUARE),), distinct=True)


def findings(question, encoding, method="cegar", **options):
    return list(run_method(method, question, Options(encoding=encoding, jobs=1, **options), Budget()))


def assert_finds_exactly_the_sets(question, encoding, **options):
    reports = findings(question, encoding, **options)
    puzzle = question.puzzle
    found = [
        canonical_set(report.pieces, puzzle.grid, puzzle.flip)
        for report in reports
        if report.pieces and not score(question, report.pieces).faults(question)
    ]
    assert sorted(found) == sorted(expected_sets(question))
    assert reports[-1].evidence.scope == question.describe()


def expected_sets(question):
    """Brute force knows no two-sided pieces, so each hand of a kept one is tried in its place."""
    if not any(piece.two_sided for piece in question.keep):
        return answering_sets(question)
    (kept,), puzzle = question.keep, question.puzzle
    rests = {}
    for hand in (replace(kept, two_sided=False), type(kept)(tuple((row, -column) for row, column in kept.cells))):
        (hand,) = canonical_set([hand], puzzle.grid, False)
        for pieces, targets in targets_by_set(replace(question, keep=(hand,), distinct=False)).items():
            rest = list(pieces)
            rest.remove(hand)
            rests.setdefault(canonical_set([kept, *rest], puzzle.grid, False), set()).update(targets)
    solving = {pieces for pieces, targets in rests.items() if targets.issuperset(question.required)}
    return {pieces for pieces in solving if len(set(pieces)) == len(pieces)}


def layouts(question):
    """Every board that the question allows."""
    puzzle = question.puzzle
    for orders in itertools.product(*(itertools.permutations(group.cells) for group in puzzle.groups)):
        labels = (label for group in puzzle.groups for label in group.labels)
        board = puzzle.relabelled(dict(zip(labels, itertools.chain(*orders), strict=True)))
        if len(board.labels.items() - puzzle.labels.items()) <= question.movable_labels:
            yield board


def optimum(question):
    """The best value of the objective, or None if no set does what is hard."""
    return max((value for board in layouts(question) for value in values(question, board).values()), default=None)


def test_the_questions_have_answers_and_lack_them():
    assert {bool(answering_sets(question)) for question in small_questions(6)} == {True, False}


@every_encoding
@every_backend
def test_exactly_the_sets_of_brute_force(encoding, backend):
    assert check_encoding(encoding, backend=backend, boards=3) == len(small_questions(3))
    assert_finds_exactly_the_sets(TWO_SIDED, encoding, backend=backend)


@pytest.mark.parametrize("refiner", ["dates", "cuts"])
def test_refiners_lose_nothing(refiner):
    assert check_refiner(refiner, boards=24) == len(small_questions(24))


@pytest.mark.parametrize("encoding", ["motions", "grid"])
def test_cores_lose_nothing(encoding):
    question = Question(random_puzzle(0, cells=10, groups=(2, 3)), 3)
    rounds = [round for report in findings(question, encoding, "cuts") for round in report.rounds]
    assert any(len(cut.pieces) < question.pieces for round in rounds for cut in round.added)
    assert_finds_exactly_the_sets(question, encoding, method="cuts")


@every_encoding
@pytest.mark.parametrize("rule", [{"max_tiny": 1, "tiny_size": 1}, {"max_arm": 2}, {"tilings": (1, 3)}], ids=str)
def test_a_maker_s_rules_are_kept(encoding, rule):
    question = some(BOARD, 3, [0, 4], **rule)
    plain = answering_sets(some(BOARD, 3, [0, 4]))
    lawful = {s for s in plain if not any(set_problems(question, s)) and not score(question, s).faults(question)}
    met = [
        report.pieces for report in findings(question, encoding) if report.pieces and not report.score.faults(question)
    ]
    assert set() < lawful < plain and {canonical_set(pieces, SQUARE, True) for pieces in met} == lawful


def random_calendar(seed):
    """Two months and two days, of which Feb 30 is impossible."""
    puzzle = random_puzzle(seed, cells=7, groups=(2, 2), flip=seed % 3 > 0)
    months, days = (group.cells for group in puzzle.groups)
    return replace(puzzle, groups=(Group("month", ("Jan", "Feb"), months), Group("day", ("1", "30"), days)))


@pytest.mark.parametrize("seed", range(8))
def test_all_ways_give_brute_force_s_answer(seed):
    puzzle, pick = random_calendar(seed), random.Random(seed)
    assert puzzle.impossible == ("Feb 30",)
    forbidden, maximize = puzzle.impossible * (seed % 4 > 0), seed % 2 == 0
    question = Question(puzzle, pick.choice([2, 3]), pick.choice([1, 1, 2]), forbidden=forbidden, maximize=maximize)
    value = optimum(question) if maximize else None
    if question.objective == "solved" and question.sizes:
        value = value or 0
    status = "found" if (value is not None if maximize else answering_sets(question)) else "none"
    for encoding, backend in itertools.product(ENCODINGS.built_in, ["cnf", "cpsat"]):
        answer = synthesize(question, Options(encoding=encoding, backend=backend, fallback=False, jobs=1))
        assert (answer.status, answer.value, answer.optimal) == (status, value, value is not None), (encoding, backend)


@every_encoding
@every_backend
@pytest.mark.parametrize("symmetry_breaking", [True, False])
@pytest.mark.parametrize("seed", range(10, 13))
def test_random_boards(encoding, backend, symmetry_breaking, seed):
    question = Question(random_puzzle(seed, cells=7, groups=(2,), flip=seed % 2 == 0), 2)
    assert_finds_exactly_the_sets(question, encoding, backend=backend, symmetry_breaking=symmetry_breaking)


@every_encoding
@pytest.mark.parametrize(
    "option",
    [
        {"eager": True},
        {"refine": "dates", "pick": "first"},
        {"refine": "dates", "pick": "random", "batch": 3},
        {"method": "cuts"},
        {"guidance": False},
        {"connectivity": "layers", "at_most_one": "sequential"},
        {"connectivity": "distance", "at_most_one": "pairwise"},
        {"connectivity": "cuts"},
    ],
    ids=lambda option: "-".join(map(str, option.values())),
)
def test_options_lose_nothing(encoding, option):
    assert_finds_exactly_the_sets(some(BOARD, 2, [0, 4], [5]), encoding, **option)


@every_encoding
@pytest.mark.parametrize("connectivity", ["layers", "distance", "cuts"])
def test_holes(encoding, connectivity):
    question = Question(NINE, 1, min_size=7, fit=True, no_holes=True)
    assert answering_sets(question) < answering_sets(replace(question, no_holes=False))
    assert_finds_exactly_the_sets(question, encoding, connectivity=connectivity)


@every_encoding
@pytest.mark.parametrize("how", [{}, {"backend": "cpsat"}, {"solver": "lingeling"}, {"method": "cuts"}], ids=str)
@pytest.mark.parametrize(
    "question",
    [
        Question(BOARD, 2, maximize=True),
        some(BOARD, 2, [1, 2, 3], maximize=True, relabel=True),
        some(BOARD, 2, [0], range(1, 6), maximize=True),
        some(TINY, 3, [0], range(1, 4), maximize=True, relabel=True, max_moved=2),
        some(BOARD, 2, (), [0], maximize=True),
    ],
    ids=["solved", "solved relabelled", "refused", "refused relabelled", "hard part fails"],
)
def test_maximize_meets_its_bound(encoding, how, question):
    reports, best = findings(question, encoding, **how), optimum(question)
    bounds = [report.upper_bound for report in reports if report.upper_bound is not None]
    if best is None:
        assert reports[-1].evidence and reports[-1].upper_bound is None
    else:
        last = [report for report in reports if report.pieces][-1]
        assert certify_in_time(question, last.pieces, last.found_by, last.relabelled).value == best == min(bounds)


RELABELLED = [some(BOARD, 2, [1, 2], [3, 4], relabel=True, max_moved=most) for most in (None, 2, 0)]


@every_encoding
@every_backend
@pytest.mark.parametrize("question", RELABELLED, ids=lambda question: str(question.max_moved))
def test_relabelling(encoding, backend, question):
    reports = findings(question, encoding, backend=backend)
    answers = (certify_in_time(question, r.pieces, r.found_by, r.relabelled) for r in reports if r.pieces)
    found = {canonical_set(answer.pieces, SQUARE, True) for answer in answers if answer.status == "found"}
    assert found == set().union(*(answering_sets(question, board) for board in layouts(question)))
    assert reports[-1].evidence


@every_encoding
def test_a_whole_formula_leaves_no_rule_for_later(encoding):
    question, solver, found = TWO_SIDED, open_solver("cnf", None, Choices()), set()
    formula = build_formula(solver.builder, question, Choices(encoding=encoding))
    while (result := solver.solve()).status == "sat":
        found.add(canonical_set(formula.decode(result.model)[0], SQUARE, question.puzzle.flip))
        formula.exclude(result.model)
    assert found == expected_sets(question)
