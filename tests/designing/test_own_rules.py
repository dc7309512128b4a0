"""A user's own rules: every method and encoding against brute force, and what a stored answer says of them."""

import json
import runpy
from dataclasses import replace
from pathlib import Path

import pytest

import calsynth as api
from calsynth import Budget, Choices, InputError, JobOptions, Options, Question, Rule, synthesize, verify_file
from calsynth.encodings.encoding import ENCODINGS
from calsynth.model.rules import RULES
from calsynth.model.shapes import canonical_set
from calsynth.synth.methods import METHODS, SOLVER_METHODS, run_method
from calsynth.testing import Mismatch, check_rule
from calsynth.testing.brute_force import answering_sets, random_puzzle, values

EXAMPLES = Path(__file__).parents[2] / "examples"
NAMES = ("no_blocks", "one_pair")
SPECS = {name: f"{EXAMPLES / name}.py:{name}" for name in NAMES}
PLAIN = {name: runpy.run_path(EXAMPLES / f"{name}.py")[name] for name in NAMES}
BOARD = "Jan Feb Mar *\n* * * *\n1 2 3 4\n"
each_rule = pytest.mark.parametrize("name", NAMES)


@pytest.fixture(autouse=True)
def forget_registrations(monkeypatch):
    for registry in RULES, ENCODINGS:
        monkeypatch.setattr(registry, "registered", {})


def obeys(name, pieces):
    return all(map(PLAIN[name], pieces)) if name == "no_blocks" else PLAIN[name](pieces)


def small_questions(name):
    """Each with the sets that answer it under the rule. The rule takes sets away from each, and all from the last."""
    found = {}
    for seed in range(200):
        puzzle = random_puzzle(seed, 9, (2, 2), flip=seed % 3 > 0)
        plain = Question(puzzle, 2 + seed % 2, required=puzzle.targets[: 1 + seed % 4])
        every = answering_sets(plain)
        lawful = {pieces for pieces in every if obeys(name, pieces)}
        if lawful < every:
            found.setdefault(bool(lawful), []).append((replace(plain, rules=[SPECS[name]]), lawful))
        if len(found.get(True, ())) >= 2 and found.get(False):
            return [*found[True][:2], found[False][0]]
    raise AssertionError("no board tells the rule's sets from the others")


@each_rule
def test_the_examples_are_short(name):
    assert len((EXAMPLES / f"{name}.py").read_text().splitlines()) <= 10


@each_rule
@pytest.mark.parametrize("encoding", ENCODINGS.built_in)
@pytest.mark.parametrize("method", SOLVER_METHODS)
def test_the_solvers_give_exactly_the_lawful_sets(name, encoding, method):
    for question, lawful in small_questions(name):
        findings = list(run_method(method, question, Options(encoding=encoding), Budget()))
        answers = (each.pieces for each in findings if each.pieces and not each.score.faults(question))
        assert {canonical_set(pieces, question.puzzle.grid, question.puzzle.flip) for pieces in answers} == lawful
        assert f"the rule {name}" in findings[-1].evidence.scope


@each_rule
@pytest.mark.parametrize("method", sorted({"auto", *METHODS.built_in} - {*SOLVER_METHODS}))
def test_every_other_method_obeys(name, method):
    questions = small_questions(name)
    for question, lawful in questions[0], questions[-1]:
        is_complete = method in ("auto", "census")
        answer = synthesize(question, Options(method=method, jobs=1, time_limit=None if is_complete else 0.3))
        assert answer.pieces in lawful if answer.status == "found" else not (is_complete and lawful)
        assert answer.status != "none" or not lawful
        assert answer.status != "unknown" or not is_complete


@each_rule
def test_a_census_a_survey_and_an_optimum(name):
    question, lawful = small_questions(name)[0]
    assert set(api.take_census(question, JobOptions(jobs=1)).sets) == lawful
    sizes = [piece.size for piece in min(lawful)]
    assert set(api.survey(question, sizes, jobs=1).sets) == {s for s in lawful if [p.size for p in s] == sizes}
    most = replace(question, required=(), maximize=True)
    best = max(value for pieces, value in values(replace(most, rules=())).items() if obeys(name, pieces))
    for method in "census", "cegar", "cuts":
        answer = synthesize(most, Options(method=method, jobs=1))
        assert (answer.value, answer.optimal) == (best, True) and obeys(name, answer.pieces)


def test_splitting_is_no_argument_under_a_rule():
    def not_four(pieces):
        return len(pieces) != 4

    fewest = api.fewest_pieces(Question(api.load_puzzle("m3-d9-w4"), 1, rules=[not_four]), JobOptions(jobs=1))
    assert fewest.at_least == 5 and not any("splitting" in each.detail for each in fewest.evidence.values())


def test_a_stored_answer_names_its_rule_and_runs_no_file(in_process, tmp_path):
    (tmp_path / "board.txt").write_text(BOARD)
    (tmp_path / "mine.py").write_text("def small(piece, *, most=9):\n    return piece.size <= most\n")
    asked = "synth", "--puzzle", "board.txt", "--pieces", 4, "--jobs", 1, "-o", "a.json", "--json"
    record = in_process(*asked, "--rule", "mine.py:small,most=3").json
    (rule,) = record["question"]["rules"]
    assert (rule["name"], rule["options"]) == ("small", {"most": 3}) and "mine.py" not in json.dumps(record)

    RULES.registered.clear()
    missing = verify_file("a.json")
    assert missing.valid and missing.in_part and "the rule small with most=3, which is not loaded" in missing.unchecked
    with pytest.raises(InputError, match="not loaded"):
        synthesize(api.load_answer("a.json").question)
    assert in_process("verify", "a.json", "--rule", "mine.py:small").stdout.startswith("valid: ")
    assert "breaks a rule" in in_process("verify", "a.json", "--rule", "mine.py:small,most=2").stdout
    assert "would overwrite" in in_process(*asked[:-3], "--rule", "mine.py:small", "-o", "mine.py").stderr

    RULES.registered.clear()
    (tmp_path / "evil.py").write_text("open('ran', 'w')\nsmall = print\n")
    rule["name"] = "evil.py:small"
    (tmp_path / "a.json").write_text(json.dumps(record))
    assert verify_file("a.json").in_part and not (tmp_path / "ran").exists()


def test_a_ledger_is_refused_once_its_rule_has_changed(tmp_path):
    options = JobOptions(jobs=1, ledger=tmp_path / "l.db")
    (tmp_path / "a.py").write_text("def mine(piece):\n    return piece.size > 1\n")
    (tmp_path / "b.py").write_text("def mine(piece):\n    return True\n")
    first, second = (Question(random_puzzle(1, 9), 3, rules=[f"{tmp_path / file}:mine"]) for file in ("a.py", "b.py"))
    api.take_census(first, options)
    with pytest.raises(InputError, match="other work"):
        api.take_census(second, options)


def straight(piece):
    return 1 in (len({row for row, _ in piece.cells}), len({column for _, column in piece.cells}))


def no_corners(builder, has):
    for (row, column), here in has.items():
        for beside in has.get((row, column - 1)), has.get((row, column + 1)):
            for below in has.get((row - 1, column)), has.get((row + 1, column)):
                if beside and below:
                    builder.clause([-here, -beside, -below])


def test_a_rule_with_clauses_can_be_exported_and_checked(tmp_path, monkeypatch):
    question = Question(random_puzzle(1, 8), 3, rules=[straight])
    with pytest.raises(InputError, match="cannot state --rule straight"):
        api.export(question, tmp_path / "f.cnf", Choices(encoding="motions"))
    monkeypatch.setattr(straight, "clauses", no_corners, raising=False)
    written = api.export(question, tmp_path / "f.cnf", Choices(encoding="motions"))
    assert "provided that the clauses of straight lose no set" in written.unsat_means()
    none = synthesize(replace(question, pieces=2), Options(method="cegar", encoding="motions", jobs=1))
    assert "only if the clauses of straight lose no set" in none.evidence.detail
    assert check_rule(straight, boards=3) > 10
    monkeypatch.setattr(straight, "clauses", lambda builder, has: None)
    with pytest.raises(Mismatch, match="invents"):
        check_rule(straight, boards=3)


def forgetful(piece):
    pass


def without_all(pieces):
    return (piece.size > 1 for piece in pieces)


def raising(piece):
    return 1 / 0


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (forgetful, "gave None"),
        (without_all, "gave a generator"),
        (raising, "ZeroDivisionError"),
        (lambda piece: True, "needs a name"),
        ("nowhere.py:mine", "no such file"),
        (f"{EXAMPLES}/one_pair.py", "write FILE.py:NAME"),
        (f"{EXAMPLES}/one_pair.py:one_par", "did you mean 'one_pair'"),
    ],
)
def test_a_faulty_rule_is_an_error_and_never_a_none(rule, message):
    with pytest.raises(api.CalsynthError, match=message):
        synthesize(Question(random_puzzle(1, 8), 3, rules=[rule]), Options(jobs=1))


def test_a_rule_is_given_the_puzzle_even_if_that_has_a_default():
    def on_a_board(piece, strict=False, puzzle=None):
        return puzzle is not None and not strict

    question = Question(random_puzzle(1, 8), 3, rules=[on_a_board])
    assert question.allows_piece(api.parse_piece("##"))


def test_an_unknown_option_is_named():
    with pytest.raises(InputError, match="has no options"):
        Rule.of(straight, most=3)


def test_an_encoding_from_a_file_may_subclass_a_built_in_one(in_process, tmp_path):
    (tmp_path / "board.txt").write_text(BOARD)
    (tmp_path / "mine.py").write_text("from calsynth import Motions\n\n\nclass Tally(Motions):\n    pass\n")
    asked = "--puzzle", "board.txt", "--pieces", 2, "--encoding", "mine.py:Tally"
    assert in_process("synth", *asked, "--method", "cegar", "--jobs", 1).returncode == 1
    assert in_process("export", *asked, "-o", "f.cnf").returncode == 0
    (tmp_path / "out").write_text("s UNSATISFIABLE\n")
    ENCODINGS.registered.clear()
    assert "unknown encoding 'Tally'" in in_process("verify", "f.cnf").stderr
    assert in_process("verify", "f.cnf", *asked[-2:]).stdout.startswith("valid: ")
    assert in_process("decode", "f.cnf", "out", *asked[-2:]).returncode == 1
