"""Every encoding, on every back end, against brute force. Installed plug-ins are included: select one with -k NAME."""

import contextlib
import itertools
from dataclasses import replace

import pytest
from brute_force import answering_sets, random_puzzle, targets_by_set

from calsynth import Budget, Choices, InputError, Options, Question, parse_piece
from calsynth.backends.registry import open_solver
from calsynth.encodings.encoding import encoding_names
from calsynth.encodings.formula import build_formula
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.model.shapes import canonical_set
from calsynth.synth.cegar.search import search
from calsynth.synth.certify import judge, score

BUILT_IN = ("catalogue", "motions", "grid")
every_encoding = pytest.mark.parametrize("encoding", encoding_names())
every_backend = pytest.mark.parametrize("backend", ["cnf", "cpsat"])

BOARD = random_puzzle(1, cells=8)
ONE_SIDED = random_puzzle(4, cells=7, groups=(3,), flip=False)
TINY = random_puzzle(2, cells=6, groups=(2, 2))
NINE = replace(BOARD, cells=tuple(itertools.product(range(3), repeat=2)), groups=())


def some(puzzle, pieces, required=None, forbidden=(), **rules):
    """A question whose targets are given by number."""
    named = puzzle.all_targets.__getitem__
    return Question(
        puzzle, pieces, required=tuple(map(named, required or ())), forbidden=tuple(map(named, forbidden)), **rules
    )


QUESTIONS = {
    "plain": Question(BOARD, 3),
    "too few pieces": Question(BOARD, 2),
    "two targets": some(BOARD, 2, [3, 4]),
    "sizes": some(BOARD, 2, [4], min_size=2, max_size=4),
    "one piece": some(TINY, 1, [0]),
    "one-sided": some(ONE_SIDED, 2, [0, 1]),
    "hex": Question(random_puzzle(3, cells=5, groups=(3,), grid=HEX), 2),
    "one-sided hex": Question(random_puzzle(5, cells=6, groups=(2,), grid=HEX, flip=False), 2),
    "cube": Question(random_puzzle(1, cells=6, groups=(2,), grid=CUBE, flip=False), 2),
    "fit": Question(BOARD, 2, min_size=2, fit=True),
    "fit alone": Question(ONE_SIDED, 1, min_size=3, fit=True),
    "distinct": some(TINY, 2, [0], distinct=True),
    "keep": some(BOARD, 3, [0, 4], keep=(parse_piece("#/#", SQUARE),)),
    "keep two-sided": some(ONE_SIDED, 2, [0, 1], keep=(parse_piece("~###/#..", SQUARE),), distinct=True),
    "forbid": some(BOARD, 2, [0], [3, 5]),
    "forbid all but one": some(TINY, 3, None, [2]),
    "forbid a fit": some(ONE_SIDED, 2, [0], [1], min_size=3, fit=True),
    "forbid a fit alone": some(ONE_SIDED, 1, [0], [1], fit=True),
}


@contextlib.contextmanager
def plug_ins_may_refuse(encoding):
    try:
        yield
    except InputError as refusal:
        if encoding in BUILT_IN:
            raise
        pytest.skip(f"the encoding refuses the question: {refusal}")


def findings(question, encoding, **options):
    with plug_ins_may_refuse(encoding):
        return list(search(question, Options(encoding=encoding, jobs=1, **options), Budget()))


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
    outcomes = [tiled for board in layouts(question) for tiled in targets_by_set(question, board).values()]
    if question.objective == "solved":
        return max(len(tiled.intersection(question.required)) for tiled in outcomes)
    values = (len(set(question.forbidden) - tiled) for tiled in outcomes if tiled.issuperset(question.required))
    return max(values, default=None)


def test_the_questions_have_answers_and_lack_them():
    without = {name for name, question in QUESTIONS.items() if not expected_sets(question)}
    assert without == {"too few pieces", "forbid all but one"}
    assert expected_sets(QUESTIONS["distinct"]) < expected_sets(replace(QUESTIONS["distinct"], distinct=False))


@every_encoding
@every_backend
@pytest.mark.parametrize("name", QUESTIONS)
def test_exactly_the_sets_of_brute_force(encoding, backend, name):
    assert_finds_exactly_the_sets(QUESTIONS[name], encoding, backend=backend)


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
        {"refine": "cuts"},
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
@every_backend
@pytest.mark.parametrize(
    "question",
    [
        Question(BOARD, 2, maximize=True),
        some(BOARD, 2, [1, 2, 3], maximize=True, relabel=True),
        some(BOARD, 2, [0], range(1, 6), maximize=True),
        some(TINY, 3, [0], range(1, 4), maximize=True, relabel=True, max_moved=2),
        some(BOARD, 2, None, [0], maximize=True),
    ],
    ids=["solved", "solved relabelled", "refused", "refused relabelled", "hard part fails"],
)
def test_maximize_meets_its_bound(encoding, backend, question):
    reports, best = findings(question, encoding, backend=backend), optimum(question)
    bounds = [report.upper_bound for report in reports if report.upper_bound is not None]
    if best is None:
        assert reports[-1].evidence and reports[-1].upper_bound is None
    else:
        last = [report for report in reports if report.pieces][-1]
        assert judge(question, last.pieces, last.found_by, last.relabelled).value == best == min(bounds)


RELABELLED = [some(BOARD, 2, [1, 2], [3, 4], relabel=True, max_moved=most) for most in (None, 2, 0)]


@every_encoding
@every_backend
@pytest.mark.parametrize("question", RELABELLED, ids=lambda question: str(question.max_moved))
def test_relabelling(encoding, backend, question):
    reports = findings(question, encoding, backend=backend)
    answers = (judge(question, r.pieces, r.found_by, r.relabelled) for r in reports if r.pieces)
    found = {canonical_set(answer.pieces, SQUARE, True) for answer in answers if answer.status == "found"}
    assert found == set().union(*(answering_sets(question, board) for board in layouts(question)))
    assert reports[-1].evidence


@every_encoding
@pytest.mark.parametrize("name", ["distinct", "keep two-sided", "holes"])
def test_whole_formulas_leave_no_rule_for_later(encoding, name):
    question = QUESTIONS.get(name) or Question(NINE, 1, min_size=7, fit=True, no_holes=True)
    solver, found = open_solver("cnf", None, Choices()), set()
    with plug_ins_may_refuse(encoding):
        formula = build_formula(solver.builder, question, Choices(encoding=encoding))
    while (result := solver.solve()).status == "sat":
        found.add(canonical_set(formula.decode(result.model)[0], SQUARE, question.puzzle.flip))
        formula.exclude(result.model)
    assert found == expected_sets(question)
