import csv
import json
import os
import re
import signal
import time
from dataclasses import replace
from pathlib import Path

import pytest

from calsynth import (
    Contradiction,
    InputError,
    JobOptions,
    Options,
    Question,
    compare,
    parse_piece,
    synthesize,
    verify_file,
)
from calsynth.backends.registry import BACKENDS, cnf
from calsynth.cli.comparison_flags import CaseFlags, ContestantFlags
from calsynth.encodings import encoding
from calsynth.encodings.catalogue import Catalogue
from calsynth.model.grids import SQUARE
from calsynth.model.question_files import question_from_record
from calsynth.render.plots import save_cactus
from calsynth.render.tables import csv_text
from calsynth.synth.cegar.refiners import REFINERS, Refiner
from calsynth.synth.certify import score
from calsynth.synth.methods import METHODS, Finding
from calsynth.testing.brute_force import random_puzzle
from calsynth.verify import set_problems

RECORDS = Path(__file__).parents[2] / "results" / "encodings"
PUZZLE = random_puzzle(1, cells=9)
QUESTIONS = {"yes": Question(PUZZLE, 4), "no": Question(PUZZLE, 2)}
SOUND = Options(fallback=False)


@pytest.fixture
def plugin(monkeypatch):
    """Registers the catalogue with a misdeed added to its design, and gives the options that use it."""
    monkeypatch.setattr(encoding.ENCODINGS, "registered", {})

    def register(name, misdeed):
        class Plugin(Catalogue):
            def design(self):
                misdeed(self)
                return super().design()

        encoding.register_encoding(name, Plugin)
        return replace(SOUND, encoding=name)

    return register


def test_rows_and_ranking(plugin):
    methods = {"crashing": plugin("crashing", lambda _: os.kill(os.getpid(), signal.SIGKILL)), "sound": SOUND}
    result = compare(QUESTIONS, methods, [3, 4], run_time=50)
    assert [(row.question, row.method, row.seed, row.trial.status) for row in result.rows] == [
        (question, method, seed, status if method == "sound" else "crash")
        for question, status in (("yes", "found"), ("no", "none"))
        for method in methods
        for seed in (3, 4)
    ]
    assert "SIGKILL" in result.rows[0].trial.note
    trial = result.rows[2].trial
    assert min(trial.variables, trial.clauses, trial.peak_mb, trial.encoding_seconds, trial.solving_seconds) > 0
    mean = sum(row.trial.cpu_seconds for row in result.rows if row.method == "sound") / 4
    assert result.ranking() == [("sound", 4, 4, pytest.approx(mean)), ("crashing", 4, 0, 100)]


def test_limits_are_hard(plugin):
    def ending(options, **limits):
        return compare({"yes": QUESTIONS["yes"]}, {"only": options}, **limits).rows[0].trial

    assert ending(plugin("sleepy", lambda _: time.sleep(600)), run_time=0.3).status == "timeout"
    greedy = plugin("greedy", lambda _: [b"x" * (150 << 20), time.sleep(600)])
    memory = ending(SOUND).peak_mb + 75
    hog = ending(greedy, run_memory=memory)
    assert hog.status == "memout" and hog.peak_mb > memory


def test_the_limit_is_on_cpu_time(plugin):
    def spin(_):
        while True:
            pass

    trial = compare({"yes": QUESTIONS["yes"]}, {"only": plugin("busy", spin)}, run_time=0.5).rows[0].trial
    assert trial.status == "timeout" and trial.cpu_seconds > 0.4


def test_a_run_at_its_limit_keeps_its_best_value(monkeypatch):
    pieces = synthesize(QUESTIONS["yes"], SOUND).pieces

    def stall(question, options, budget):
        yield Finding("stall", pieces)
        time.sleep(600)

    monkeypatch.setattr(METHODS, "registered", {"stall": stall})
    most = Question(PUZZLE, 4, required=PUZZLE.targets[:1], forbidden=PUZZLE.targets[1:], maximize=True)
    trial = compare({"most": most}, {"only": Options(method="stall")}, run_time=1).rows[0].trial
    assert (trial.status, trial.value, trial.found_by) == ("timeout", 0, "stall")


def test_modes_are_columns():
    methods = ContestantFlags(encoding=["motions"], backend=["cnf"], mode=["eager,lazy,cuts"]).methods()
    records = compare({"no": QUESTIONS["no"]}, methods).records()
    eager, lazy, cuts = records
    assert [(r["method"], r["mode"]) for r in records] == [(f"motions/cnf/{m}", m) for m in ("eager", "lazy", "cuts")]
    assert eager["dates_used"] == len(PUZZLE.targets) > lazy["dates_used"] > cuts["dates_used"] == 0
    assert cuts["rounds"] > 0 and eager["conflicts"] > 0
    frame = pytest.importorskip("pandas").DataFrame(records)
    assert frame.pivot_table("par2", "question", "mode").shape == (1, 3)


def test_plug_ins_and_their_options_share_a_table(monkeypatch):
    class Padded(Catalogue):
        def design(self, *, spare=0):
            self.builder.block("spare", range(spare))
            return super().design()

    class Idle(Refiner):
        def refine(self, candidate):
            return []

    def fails(question, options, budget, *, word="no"):
        raise ValueError(word)

    monkeypatch.setattr(encoding.ENCODINGS, "registered", {"padded": Padded})
    monkeypatch.setattr(REFINERS, "registered", {"idle": Idle})
    monkeypatch.setattr(METHODS, "registered", {"fails": fails})
    monkeypatch.setattr(BACKENDS, "registered", {"mine": lambda request, *, bias=1: cnf(request)})
    own = ["spare=default,1000", "word=oops", "bias=2"]
    flags = ContestantFlags(["cegar,fails"], ["motions,padded"], ["mine"], mode=["idle"], vary=own)
    rows = {row.method: row.trial for row in compare({"yes": QUESTIONS["yes"]}, flags.methods()).rows}
    assert {name: trial.status for name, trial in rows.items()} == {
        "motions/mine/idle bias=2": "found",
        "padded/mine/idle bias=2 spare=default": "found",
        "padded/mine/idle bias=2 spare=1000": "found",
        "fails word=oops": "crash",
    }
    _, plain, padded, failed = rows.values()
    assert padded.variables == plain.variables + 1000 and "ValueError: oops" in failed.note


def test_a_row_is_the_work_of_the_method_that_it_names():
    row = compare({"most": Question(PUZZLE, 4, maximize=True)}, {"sound": SOUND}).rows[0]
    assert row.trial.found_by in ("cegar", "cuts")


def test_a_question_that_a_method_cannot_state_is_a_row():
    row = compare({"most": Question(PUZZLE, 2, maximize=True)}, {"m": Options(method="merge")}).rows[0]
    assert row.trial.status == "unsupported" and "--maximize" in row.trial.note


def test_a_contradiction_is_an_error_even_between_questions(plugin, tmp_path):
    def deny_one_target(self):
        if len(self.question.required) == 1:
            self.builder.clause([])

    easier = replace(QUESTIONS["yes"], required=PUZZLE.targets[:1])
    unsound = plugin("unsound", deny_one_target)
    with pytest.raises(Contradiction, match=r"sound .* has the verified set .* but unsound") as raised:
        compare({"one": easier}, {"sound": SOUND, "unsound": unsound})
    comparison = raised.value.comparison
    assert len(comparison.rows) == 2 and "counted as unsolved: 1 run" in comparison.caption()
    assert [line[:3] for line in comparison.ranking()] == [("sound", 1, 1), ("unsound", 1, 0)]
    assert comparison.scores()["solved"].to_dict() == {"sound": 1, "unsound": 0, "virtual best": 1}
    comparison.save(tmp_path / "c.json")
    assert "says that there is none" in verify_file(tmp_path / "c.json").problems[0]
    with pytest.raises(Contradiction, match=r"on all\) has .* on one\) says"):
        compare({"one": easier, "all": QUESTIONS["yes"]}, {"unsound": unsound})


def test_a_harder_question_may_have_no_answer():
    two = QUESTIONS["no"]
    one = replace(two, required=PUZZLE.targets[:1])
    result = compare({"one": one, "all": two, "small": replace(one, max_size=3)}, {"sound": SOUND})
    assert [row.trial.status for row in result.rows] == ["found", "none", "none"]


def test_a_study_resumes(tmp_path):
    def interrupt(figures):
        if figures["shards"].startswith("1/"):
            raise KeyboardInterrupt

    jobs = JobOptions(jobs=1, ledger=tmp_path / "ledger")
    first = compare(QUESTIONS, {"sound": SOUND}, jobs=jobs, progress=interrupt)
    second = compare(QUESTIONS, {"sound": SOUND}, jobs=jobs)
    assert (first.interrupted, first.missing, second.missing) == (True, 1, 0)
    assert second.rows[0] == first.rows[0]
    with pytest.raises(InputError, match="other work"):
        compare(QUESTIONS, {"sound": SOUND}, run_time=5, jobs=jobs)


def test_flags_span_the_study():
    questions = CaseFlags(max_size=["22,10"], dates=["2,3", "Jan 1, Feb 2"]).questions(["7"])
    assert [(q.max_size, len(q.required)) for q in questions.values()] == [(s, n) for s in (22, 10) for n in (2, 3, 2)]
    assert list(CaseFlags(case=["22:2,10:15"]).questions(["7"])) == ["size ≤ 22, 2 dates", "size ≤ 10, 15 dates"]
    assert len(ContestantFlags().methods()) == 6
    flags = ContestantFlags(["cegar,anneal"], ["motions"], solver=["glucose4"], vary=["symmetry-breaking=off"])
    methods = flags.methods()
    assert [name.split()[0] for name in methods] == ["motions/cnf/glucose4", "motions/cpsat", "anneal"]
    assert not any(options.symmetry_breaking or options.fallback for options in methods.values())
    for vary, message in ("pik=first", "did you mean 'pick'"), ("batch=x", "whole numbers"), ("eager", "its values"):
        with pytest.raises(InputError, match=message):
            ContestantFlags(vary=[vary]).methods()


def test_the_command_writes_table_csv_json_and_plot(calsynth, tmp_path):
    pytest.importorskip("matplotlib")
    (tmp_path / "board.txt").write_text("Jan Feb *\n1 2 *\n* * 3\n")
    study = "--puzzle", "board.txt", "--pieces", 4, "--dates", "2", "--encoding", "motions", "--mode", "eager,cuts"
    result = calsynth("compare", *study, "--csv", "t.csv", "--plot", "p.svg", "-o", "t.json")
    assert result.returncode == 0 and "PAR-2" in result.stdout
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    names = [f"motions/{backend}/{mode}" for backend in ("cnf", "cpsat") for mode in ("eager", "cuts")]
    assert [(row["method"], row["status"]) for row in rows] == [(name, "found") for name in names]
    assert re.search(r"mean PAR-2 +eager +cuts\nmotions/\w+ +[\d.]+ +[\d.]+\n", result.stdout)
    assert "motions/cpsat/cuts: 1" in (tmp_path / "p.svg").read_text()
    assert '"ranking"' in (tmp_path / "t.json").read_text()


def test_names_stay_text(tmp_path):
    assert csv_text(["a", "b", "c", "d"], [["=1+1", " @x", -2, None]]) == "a,b,c,d\r\n'=1+1,' @x,-2,\r\n"
    pytest.importorskip("matplotlib")
    save_cactus(tmp_path / "p.svg", {"_$\\frac$ <b>": [0.0, 2], "never": []}, 2, 5)
    assert "_$\\frac$ &lt;b&gt;: 2" in (tmp_path / "p.svg").read_text()


def test_each_set_in_the_stored_table_answers_its_question():
    record = json.loads((RECORDS / "post-table.json").read_text("utf-8"))
    questions = {name: question_from_record(question) for name, question in record["questions"].items()}
    found = {(row["question"], row["pieces"]) for row in record["rows"] if row["status"] == "found"}
    assert found and not record["missing"]
    for name, pieces in found:
        question, pieces = questions[name], tuple(parse_piece(piece, SQUARE) for piece in pieces.split())
        assert not any(set_problems(question, pieces)) and not score(question, pieces).faults(question)
