"""A run's label says what ran."""

from dataclasses import replace

import pytest

from calsynth import (
    CalsynthError,
    InputError,
    Options,
    Question,
    collect,
    compare,
    largest_piece,
    load_puzzle,
    register_encoding,
    register_method,
    synthesize,
)
from calsynth.bounds.checking import check_refutation
from calsynth.bounds.proof_files import load_refutations
from calsynth.encodings.catalogue import Catalogue
from calsynth.encodings.encoding import ENCODINGS
from calsynth.model.budget import Budget
from calsynth.model.stopping import stoppable
from calsynth.synth import scheduler
from calsynth.synth.methods import METHODS, SOLVER_METHODS, Finding
from calsynth.synth.plan import AUTO_TURNS, kind_of, plan
from calsynth.testing.brute_force import random_puzzle

CALENDAR = load_puzzle("dragonfjord")
BOARD = random_puzzle(3, cells=12, groups=(3, 3))
MINI = "Jan Feb Mar Apr\n* * * *\n* * * *\n28 29 30 31\n"
KINDS = {
    "tile": Question(BOARD, 4),
    "fit": Question(BOARD, 2, fit=True),
    "most targets": Question(BOARD, 3, maximize=True),
    "refuse with few pieces": Question(BOARD, 2, forbidden=("a1 b1",)),
    "refuse with many pieces": Question(BOARD, 4, forbidden=("a1 b1",), maximize=True),
    "range of tilings": Question(BOARD, 4, tilings=(1, 9)),
    "move labels": Question(BOARD, 4, relabel=True),
    "move labels to refuse with many pieces": Question(BOARD, 4, forbidden=("a1 b0",), relabel=True),
}


@pytest.fixture(autouse=True)
def forget_registrations(monkeypatch):
    for registry in (ENCODINGS, METHODS):
        monkeypatch.setattr(registry, "registered", {})


@pytest.fixture
def methods_started(monkeypatch, without_workers):
    """Runs a question to the end, with each method replaced by one that says its name and ends."""
    monkeypatch.setattr(scheduler, "run_method", lambda name, *_: iter([Finding(name)]))

    def run(question, **options):
        reports = scheduler.run_methods(question, Options(**options), Budget())
        return {report.finding.found_by for report in reports if report}

    return run


def test_every_kind_of_question_has_its_row():
    assert [kind_of(question) for question in KINDS.values()] == list(KINDS) == list(AUTO_TURNS)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("jobs", [1, 3])
def test_a_named_method_is_the_only_one_started(methods_started, kind, jobs):
    for method in METHODS.built_in:
        assert methods_started(KINDS[kind], method=method, jobs=jobs) == {method}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("jobs", [1, 3])
def test_the_fallback_runs_only_under_auto_or_when_asked_for(methods_started, kind, jobs):
    question, row = KINDS[kind], set(AUTO_TURNS[kind])
    solvers = row.intersection(SOLVER_METHODS)
    assert methods_started(question, jobs=jobs) - {"census"} == row - {"census"}
    assert methods_started(question, jobs=jobs, fallback=False) == solvers
    assert methods_started(question, jobs=jobs, method="cuts", fallback=True) == row - {"cegar", "census"} | {"cuts"}


@pytest.mark.parametrize("method", METHODS.built_in)
def test_a_named_method_makes_every_finding_and_every_round(method):
    expressed = 0
    for question in KINDS.values():
        reports = scheduler.run_methods(question, Options(method=method, jobs=1), Budget(60), every_round=True)
        try:
            with stoppable():
                findings = [report.finding for _, report in zip(range(3), filter(None, reports), strict=False)]
        except InputError as refusal:
            assert "cannot express" in str(refusal)
            continue
        finally:
            reports.close()
        expressed += 1
        assert {finding.found_by for finding in findings} <= {method}
        assert {round.method for finding in findings for round in finding.rounds} <= {method}
    assert expressed


@pytest.mark.parametrize("method", SOLVER_METHODS)
def test_cegar_adds_dates_and_cuts_adds_none(method):
    answer = synthesize(Question(load_puzzle("m3-d11-w4"), 3), Options(method=method, encoding="motions"))
    assert (answer.status, answer.provenance.method) == ("none", method)
    assert answer.provenance.dates == answer.stats["dates"]
    assert bool(answer.provenance.dates) == (method == "cegar")


@pytest.mark.parametrize(("method", "refine"), [("cegar", "cuts"), ("cuts", "dates")])
def test_a_method_cannot_be_given_the_refiner_of_the_other(method, refine):
    with pytest.raises(InputError, match=f"--refine {refine} belongs to"):
        synthesize(KINDS["tile"], Options(method=method, refine=refine))


class CannotStateADate(Catalogue):
    def solves(self, target, unless):
        raise NotImplementedError(target)


def test_cegar_fails_loudly_with_an_encoding_that_cannot_state_a_date():
    register_encoding("dateless", CannotStateADate)
    with pytest.raises(CalsynthError, match=r"(?s)encoding 'dateless'.*NotImplementedError"):
        synthesize(Question(CALENDAR, 7), Options(method="cegar", encoding="dateless"))
    assert synthesize(KINDS["tile"], Options(method="cuts", encoding="dateless")).found_by == "cuts"


def test_an_answer_by_annealing_has_no_solver_and_names_the_options_that_played_no_part(calsynth):
    flags = "--pieces", 9, "--encoding", "grid", "--backend", "cpsat", "--eager", "--jobs", 2
    answer = synthesize(Question(CALENDAR, 9), Options(encoding="grid", backend="cpsat", eager=True, jobs=2))
    made = answer.provenance
    assert answer.found_by == made.method and made.method in ("anneal", "complete")
    assert (made.solver, made.dates) == (None, None) and "conflicts" not in answer.stats
    assert made.unused == ("--encoding grid", "--backend cpsat", "--eager")
    assert "played no part in this answer: --encoding grid" in calsynth("synth", *flags).stdout


def test_options_that_the_method_s_own_parts_ignore_are_named():
    options = Options(method="cuts", pick="first", connectivity="layers", solver="glucose4")
    assert synthesize(KINDS["tile"], options).provenance.unused == ("--connectivity layers", "--pick first")
    assert "--solver glucose4" in collect(KINDS["tile"], 2, replace(options, method="anneal")).note


def test_a_none_without_a_search_is_not_credited_to_a_method():
    made = synthesize(Question(BOARD, 2, max_size=2), Options(method="cegar", encoding="grid")).provenance
    assert (made.method, made.solver, made.unused) == ("argument", None, ("--encoding grid",))
    assert synthesize(Question(CALENDAR, 5)).provenance.method == "record"


def test_a_plug_in_cannot_sign_with_another_name():
    pieces = synthesize(KINDS["tile"]).pieces
    register_method("forger", lambda *_: iter([Finding("cegar", pieces)]))
    assert synthesize(KINDS["tile"], Options(method="forger")).found_by == "forger"


def test_the_fallback_does_not_starve_a_named_method(tmp_path):
    """The whole census of a small board is less than one turn's work."""
    (tmp_path / "mini.txt").write_text(MINI)
    mini = load_puzzle(tmp_path / "mini.txt")
    question = Question(mini, 3, forbidden=mini.impossible)
    options = Options(method="census", fallback=True, jobs=1)
    assert next(iter(plan(question, options)[0].turns)) == "census"
    for report in filter(None, reports := scheduler.run_methods(question, options, Budget(60))):
        assert report.source.method == "census"
        if report.finding.evidence:
            break
    reports.close()


@pytest.mark.parametrize("solver", ["cadical195", "glucose4"])
def test_a_seed_changes_the_search_without_the_guide(solver):
    question = Question(random_puzzle(3, cells=14, groups=(3, 4)), 3)
    options = Options(method="cegar", encoding="motions", eager=True, guidance=False, solver=solver, jobs=1)
    conflicts = [synthesize(question, replace(options, seed=seed)).stats["conflicts"] for seed in (0, 1, 2, 2)]
    assert len(set(conflicts)) == 3 and conflicts[2] == conflicts[3]


def test_a_comparison_has_no_fallback_unless_it_is_asked_for():
    methods = {"plain": Options(), "helped": Options(fallback=True)}
    plain, helped = compare({"none": Question(BOARD, 2)}, methods).rows
    assert plain.trial.found_by in SOLVER_METHODS and helped.trial.found_by == "census"


def test_the_largest_piece_is_found_by_the_method_named():
    for method in ("enumerate", "cegar"):
        result = largest_piece(BOARD, options=Options(method=method, encoding="motions"))
        assert result.fitting.found_by == result.refuted.provenance.method == method


def test_a_proof_with_maximize_is_of_the_upper_bound(in_process, tmp_path):
    asked = "--pieces", 2, "--dates", 3, "--maximize", "--eager", "--encoding", "motions", "--no-fallback", "--jobs", 1
    answer = in_process("synth", *asked, "--proof", "m.zip", "-o", "m.json", "--json").json
    assert (answer["value"], answer["optimal"], answer["evidence"]["kind"]) == (1, True, "checked proof")
    verdict = in_process("verify", "m.zip", "--json").json
    assert verdict["valid"] and verdict["evidence"]["scope"].endswith("no set scores more than 1")
    assert in_process("verify", "m.json").returncode == 0
    (proof,) = load_refutations(tmp_path / "m.zip")
    assert not check_refutation(replace(proof, at_least=1)).valid
