"""The search as users meet it: on the real board, with palettes, and with other solvers."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest

from calsynth import Budget, Choices, InputError, Options, Question, load_answer, load_puzzle, synthesize, verify_set
from calsynth.backends.registry import open_solver
from calsynth.encodings.cnf import CnfBuilder
from calsynth.encodings.estimate import estimate_size
from calsynth.encodings.formula import build_formula
from calsynth.synth.cegar import widening
from calsynth.synth.cegar.search import search
from calsynth.testing.brute_force import answering_sets, random_puzzle

RESULTS = Path(__file__).parents[2] / "results"
CALENDAR = load_puzzle("dragonfjord")
SMALL = random_puzzle(1, cells=9)
ALONE = Options(fallback=False, jobs=1)


@pytest.mark.parametrize("backend", ["cnf", "cpsat"])
def test_seven_pieces_by_cuts(backend):
    answer = synthesize(Question(CALENDAR, 7), replace(ALONE, method="cuts", backend=backend, seed=1))
    assert (answer.status, answer.found_by, len(answer.tilings)) == ("found", "cuts", 366)
    assert answer.stats.keys() >= {"round", "dates", "variables", "clauses", "encoding_seconds", "solving_seconds"}


@pytest.mark.parametrize(("name", "pieces"), [("seven-pieces.json", 7), ("encodings/six-by-cuts.json", 6)])
def test_the_stored_answers(name, pieces):
    answer = load_answer(RESULTS / name)
    assert (answer.question, answer.found_by) == (Question(CALENDAR, pieces), "cuts")
    assert verify_set(answer).valid


def test_a_seed_repeats():
    first, second = (synthesize(Question(CALENDAR, 8), replace(ALONE, seed=3)) for _ in range(2))
    assert (first.pieces, first.stats["round"]) == (second.pieces, second.stats["round"])


def test_a_palette_refutes_nothing():
    answer = synthesize(Question(SMALL, 2), replace(ALONE, palette=1))
    assert answer.status == "unknown" and "best 1 shapes" in answer.note


def test_a_palette_s_bound_is_kept_apart():
    answer = synthesize(Question(SMALL, 2, maximize=True), Options(method="cegar", palette=1))
    assert answer.value == answer.stats["palette_bound"] < answer.upper_bound == 6
    assert not answer.optimal and answer.evidence is None


def test_widening_stops_at_its_limit_without_a_claim(monkeypatch, without_workers):
    monkeypatch.setattr(widening, "MAX_WIDENED_SHAPES", 1)
    monkeypatch.setattr(widening, "has_few_shapes", lambda question: False)
    answer = synthesize(Question(random_puzzle(3, cells=14), 2, maximize=True), ALONE)
    assert not answer.optimal and "Other sets may" in answer.note and "would pass the limit" in answer.note


@pytest.mark.parametrize("encoding", ["catalogue", "motions"])
def test_a_refutation_can_be_built_again(encoding):
    question = Question(SMALL, 2)
    refuted = synthesize(question, Options(method="cegar", encoding=encoding, connectivity="cuts")).refuted
    solver = open_solver("cnf", None, Choices())
    assert build_formula(solver.builder, question, Choices(**refuted.choices), refuted.positions).restriction is None
    assert solver.solve().status == "unsat"


def test_a_search_that_gets_nowhere_offers_its_turn(monkeypatch):
    monkeypatch.setattr("calsynth.synth.cegar.reporting._WORK_OF_TURN", 100)
    findings = search(Question(CALENDAR, 5), Options(method="cegar"), Budget())
    assert any(finding.ends_turn for finding in islice(findings, 12))


@pytest.mark.parametrize("solver", ["glucose4", "kissat", "lingeling"])
def test_other_solvers(solver):
    options = replace(ALONE, solver=solver)
    assert synthesize(Question(SMALL, 4), options).pieces in answering_sets(Question(SMALL, 4))
    assert solver in synthesize(Question(SMALL, 2), options).evidence.detail


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "motion"}, "did you mean 'motions'"),
        ({"backend": "sat"}, "unknown back end"),
        ({"solver": "glucose4", "backend": "cpsat"}, "--backend cnf"),
        ({"connectivity": "flow"}, "unknown connectivity"),
        ({"batch": 0}, "--batch must be at least 1"),
        ({"eager": True, "refine": "cuts"}, "--eager"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        synthesize(Question(SMALL, 2, maximize=True), replace(ALONE, **options))


@pytest.mark.parametrize("encoding", ["catalogue", "motions", "grid"])
def test_the_estimate_is_near_the_count(encoding):
    question, choices, builder = (
        Question(random_puzzle(2, cells=14, groups=(3, 4)), 3),
        Choices(encoding=encoding),
        CnfBuilder(),
    )
    build_formula(builder, question, choices)
    assert estimate_size(question, choices).clauses == pytest.approx(builder.clauses, rel=0.3)
