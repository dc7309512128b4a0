import csv
import os
import signal
import time
from dataclasses import replace

import pytest
from brute_force import random_puzzle

from calsynth import Contradiction, InputError, JobOptions, Options, Question, compare
from calsynth.cli.comparison_flags import CaseFlags, ContestantFlags
from calsynth.encodings import encoding
from calsynth.encodings.catalogue import Catalogue
from calsynth.render.cactus import save_cactus
from calsynth.render.tables import csv_text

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
    mean = sum(row.trial.seconds for row in result.rows if row.method == "sound") / 4
    assert result.ranking() == [("sound", 4, 4, pytest.approx(mean)), ("crashing", 4, 0, 100)]


def test_limits_are_hard(plugin):
    def ending(options, **limits):
        return compare({"yes": QUESTIONS["yes"]}, {"only": options}, **limits).rows[0].trial

    assert ending(plugin("sleepy", lambda _: time.sleep(600)), run_time=0.3).status == "timeout"
    greedy = plugin("greedy", lambda _: [b"x" * (150 << 20), time.sleep(600)])
    memory = ending(SOUND).peak_mb + 75
    hog = ending(greedy, run_memory=memory)
    assert hog.status == "memout" and hog.peak_mb > memory


def test_a_question_that_a_method_cannot_state_is_a_row():
    row = compare({"most": Question(PUZZLE, 2, maximize=True)}, {"m": replace(SOUND, solver="kissat404")}).rows[0]
    assert row.trial.status == "unsupported" and "RC2" in row.trial.note


def test_a_contradiction_is_an_error_even_between_questions(plugin):
    def deny_one_target(self):
        if len(self.question.required) == 1:
            self.builder.clause([])

    easier = replace(QUESTIONS["yes"], required=PUZZLE.targets[:1])
    unsound = plugin("unsound", deny_one_target)
    with pytest.raises(Contradiction, match=r"sound .* has the verified set .* but unsound") as raised:
        compare({"one": easier}, {"sound": SOUND, "unsound": unsound})
    assert len(raised.value.comparison.rows) == 2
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
    questions = CaseFlags(max_size=["22,10"], dates=["2,3", "Jan 1, Feb 2"]).questions(7)
    assert [(q.max_size, len(q.required)) for q in questions.values()] == [(s, n) for s in (22, 10) for n in (2, 3, 2)]
    assert list(CaseFlags(case=["22:2,10:15"]).questions(7)) == ["size ≤ 22, 2 dates", "size ≤ 10, 15 dates"]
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
    study = "--puzzle", "board.txt", "--pieces", 4, "--dates", "1,2", "--encoding", "motions"
    result = calsynth("compare", *study, "--csv", "t.csv", "--plot", "p.svg", "-o", "t.json")
    assert result.returncode == 0 and "PAR-2" in result.stdout
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    assert [(row["method"], row["status"]) for row in rows] == [
        ("motions/cnf", "found"),
        ("motions/cpsat", "found"),
    ] * 2
    assert "motions/cpsat: 2" in (tmp_path / "p.svg").read_text()
    assert '"ranking"' in (tmp_path / "t.json").read_text()


def test_names_stay_text(tmp_path):
    assert csv_text(["a", "b", "c", "d"], [["=1+1", " @x", -2, None]]) == "a,b,c,d\r\n'=1+1,' @x,-2,\r\n"
    pytest.importorskip("matplotlib")
    save_cactus(tmp_path / "p.svg", {"_$\\frac$ <b>": [0.0, 2], "never": []}, 2, 5)
    assert "_$\\frac$ &lt;b&gt;: 2" in (tmp_path / "p.svg").read_text()
