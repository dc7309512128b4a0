"""The examples, installed as a package of their own; and plug-ins that are wrong."""

import ast
import itertools
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import calsynth as api
from calsynth import Cut, Encoding, Finding, InputError, Options, Question, Refiner, register_encoding, synthesize
from calsynth.backends.registry import BACKENDS
from calsynth.encodings.catalogue import Catalogue
from calsynth.encodings.encoding import ENCODINGS
from calsynth.model.progress import Round
from calsynth.synth.cegar.refiners import REFINERS
from calsynth.synth.methods import METHODS
from calsynth.testing import Mismatch, check_encoding, check_method, check_refiner
from calsynth.testing.brute_force import answering_sets, random_puzzle, values

ROOT = Path(__file__).parents[2]
PUZZLE = random_puzzle(1, cells=8)


@pytest.fixture(autouse=True)
def forget_registrations(monkeypatch):
    for registry in (ENCODINGS, REFINERS, METHODS, BACKENDS):
        monkeypatch.setattr(registry, "registered", {})


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = shutil.copytree(ROOT / "examples", tmp_path_factory.mktemp("build") / "examples")
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    return next(source.glob("dist/*.whl"))


@pytest.fixture
def installed(wheel, tmp_path, monkeypatch):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site := tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    monkeypatch.syspath_prepend(site)
    yield site
    # The next test has a copy of its own, which it may edit.
    for module in site.glob("*.py"):
        sys.modules.pop(module.stem, None)


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_an_example_is_short_and_uses_public_names(example):
    text = example.read_text()
    imports = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.ImportFrom)]
    for ours in (node for node in imports if node.module.startswith("calsynth")):
        assert ours.module == "calsynth" and {alias.name for alias in ours.names} <= set(api.__all__)
    assert len(text.splitlines()) < 60


def test_the_examples_pass_the_checks(installed):
    assert check_encoding("direct", settings={"ordered": "off"}) > 20
    assert check_refiner("pairs") > 20
    assert check_method("guess", settings={"tries": 20}) > 10


def test_the_examples_stand_in_one_table_with_the_built_in_parts(installed, calsynth):
    parts = ["--encoding", "catalogue,direct", "--method", "cegar,guess", "--vary", "refine=dates,pairs"]
    result = calsynth("compare", "--pieces", 10, "--dates", "Aug 17", "--backend", "cnf", *parts, "--json", "--jobs", 1)
    runs = {run["method"]: run["status"] for run in result.json["rows"]}
    assert set(runs.values()) == {"found"}
    assert all(any(name in column for column in runs) for name in ("catalogue", "direct", "pairs", "guess"))


def test_an_example_s_own_option_reaches_synth_and_export(installed, calsynth, tmp_path):
    flags = ["--pieces", 10, "--dates", "Aug 17", "--encoding", "direct", "--json"]
    answer = calsynth("synth", *flags, "--refine", "pairs", "--option", "together=3", "--no-fallback").json
    assert answer["found_by"] == "cegar" and answer["provenance"]["options"]["settings"] == {"together": "3"}
    assert "did you mean 'ordered'" in calsynth("synth", *flags, "--option", "orderd=off").stderr
    flags += ["--max-size", 5, "--palette", 1, "-o", "f.cnf"]
    on, off = (calsynth("export", *flags, "--option", f"ordered={switch}").json for switch in ("on", "off"))
    assert on["clauses"] > off["clauses"] and "direct" in (tmp_path / "f.cnf").read_text()


def test_a_plug_in_that_cannot_be_loaded_is_named(installed, calsynth):
    (installed / "direct_encoding.py").write_text("import no_such_module")
    result = calsynth("synth", "--pieces", 7, "--encoding", "direct")
    assert result.returncode == 2 and "direct_encoding:Direct" in result.stderr


def test_a_plug_in_s_exception_is_an_error_and_not_unknown(installed):
    (installed / "guess_method.py").write_text("def guess(question, options, budget):\n    yield 1 / 0\n")
    command = [sys.executable, "-m", "calsynth", "synth", "--pieces", "7", "--method", "guess"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert "method 'guess'" in result.stderr and "ZeroDivisionError" in result.stderr


@pytest.mark.parametrize(
    ("name", "wrong", "message"),
    [("grid", Catalogue, "built-in"), ("mine", dict, "subclass"), ("mine", Encoding, "design, pieces, solves")],
)
def test_bad_registrations(name, wrong, message):
    with pytest.raises(InputError, match=message):
        register_encoding(name, wrong)


class Plain(Catalogue):
    def design(self):
        return super().design(slots=False)  # Slots refute the smallest boards before any target is stated.


class Careless(Plain):
    def solves(self, target, unless):
        pass


class Forgetful(Plain):
    def pieces(self, model):
        return super().pieces(model)[1:]


@pytest.mark.parametrize(("wrong", "message"), [(Careless, "does not solve"), (Forgetful, "1 pieces, not 2")])
def test_a_wrong_model_stops_the_search(wrong, message):
    register_encoding("wrong", wrong)
    answer = synthesize(Question(PUZZLE, 2), Options(encoding="wrong", method="cegar"))
    assert answer.status == "unknown" and "encoding wrong" in answer.error and message in answer.error


class NoTwins(Catalogue):
    def palette(self):
        return dict.fromkeys(super().palette(), 1)


class Deaf(Catalogue):
    def solves(self, target, unless):
        super().solves(target, ())


class Raising(Catalogue):
    def solves(self, target, unless):
        raise KeyError(target)


class Hasty(Refiner):
    def refine(self, candidate):
        return [Cut(candidate.pieces[-1:])]


def defeatist(question, options, budget):
    yield Finding("defeatist", evidence=api.Evidence("argument", question.describe(), "it looks hard"))


def secretive(question, options, budget):
    sets = values(question) if question.maximize else answering_sets(question)
    yield Finding("secretive", rounds=tuple(Round("secretive", 1, 0, pieces, (), 0) for pieces in sets))
    yield from defeatist(question, options, budget)


@pytest.mark.parametrize(
    ("check", "part", "fault"),
    [
        (check_encoding, NoTwins, "loses the set ## ##"),
        (check_encoding, Careless, "invents the set"),
        (check_encoding, Forgetful, "invents the set"),
        (check_encoding, Deaf, "loses the set"),
        (check_refiner, Hasty, "the cut .* loses the set"),
        (check_method, defeatist, "loses the set"),
        (check_method, secretive, "loses the set"),
    ],
)
def test_the_checks_find_each_kind_of_mistake_on_a_small_board(check, part, fault):
    with pytest.raises(Mismatch, match=fault) as caught:
        check(part)
    assert caught.value.pieces and len(caught.value.question.puzzle.cells) <= (5 if part is NoTwins else 9)
    assert not (ENCODINGS.registered or REFINERS.registered or METHODS.registered)


def test_a_part_that_refuses_everything_does_not_pass():
    def idle(question, options, budget):
        raise InputError("no")

    with pytest.raises(Mismatch, match="nothing was checked"):
        check_method(idle)


def test_a_none_says_which_plug_in_it_rests_on():
    register_encoding("lossy", NoTwins)
    answer = synthesize(Question(PUZZLE, 6), Options(encoding="lossy", fallback=False))
    assert answer.status == "none" and "only if the plug-in encoding 'lossy' loses no set" in answer.evidence.detail


def test_an_exception_is_raised_even_beside_a_fallback():
    register_encoding("raising", Raising)
    with pytest.raises(api.CalsynthError, match=r"(?s)encoding 'raising'.*KeyError"):
        synthesize(Question(PUZZLE, 2), Options(encoding="raising", eager=True, jobs=1))


def test_nothing_that_a_method_says_of_its_sets_is_trusted():
    question = Question(PUZZLE, 3)
    right = min(answering_sets(question))
    wrong = next(iter(answering_sets(Question(PUZZLE, 3, required=("a0 b0",))) - answering_sets(question)))

    def boaster(question, options, budget):
        yield from (Finding("boaster", pieces, score=(6, 0)) for pieces in (right[1:], wrong, right))

    api.register_method("boaster", boaster)
    answer = synthesize(question, Options(method="boaster", jobs=1))
    assert (answer.status, answer.pieces, answer.note) == ("found", right, None)


def test_a_bound_without_evidence_makes_no_set_optimal():
    def content(question, options, budget):
        if question.maximize:
            worth = values(question)
            yield Finding("content", min(worth, key=worth.get), upper_bound=min(worth.values()))

    api.register_method("content", content)
    answer = synthesize(Question(PUZZLE, 2, maximize=True), Options(method="content", jobs=1))
    assert (answer.value, answer.upper_bound, answer.optimal) == (1, 6, False) and "no evidence" in answer.note
    with pytest.raises(Mismatch, match="has no evidence"):
        check_method(content)


class TruthTable(api.Solver):
    """A whole back end, from public names alone."""

    name, version, incremental = "splitter", "1", False

    def __init__(self, request, *, first=True):
        self.clauses, self.first = [], first
        self.builder = api.CnfBuilder(self.clauses.append, request.at_most_one)

    def solve(self, assumptions=(), effort=None):
        model = self.split([*self.clauses, *([literal] for literal in assumptions)], frozenset())
        return api.Result("unsat") if model is None else api.Result("sat", model)

    def split(self, clauses, model):
        while clauses and len(shortest := min(clauses, key=len)) == 1:
            unit = shortest[0]
            clauses, model = [[x for x in c if x != -unit] for c in clauses if unit not in c], model | {unit}
        if not clauses or not shortest:
            return None if clauses else model
        tries = (self.split([*clauses, [sign * shortest[0]]], model) for sign in (1, -1)[:: 1 if self.first else -1])
        return next(itertools.dropwhile(lambda found: found is None, tries), None)


@pytest.mark.parametrize("maximize", [False, True])
def test_a_back_end_plugs_in(maximize):
    api.register_backend("splitter", TruthTable)
    question = Question(random_puzzle(1, cells=5, groups=(3,)), 1 if maximize else 2, maximize=maximize)
    answer = synthesize(question, Options(backend="splitter", fallback=False, settings={"first": "off"}))
    assert answer.status == "found" and answer.optimal == maximize
    assert (answer.provenance.solver, answer.provenance.solver_version) == ("splitter", "1")
