"""The ladder, and studies on it."""

import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import calsynth as api
from calsynth import Contradiction, Evidence, Finding, InputError, JobOptions, Options, Question, load_puzzle
from calsynth.model.shapes import components
from calsynth.render.tables import write_table
from calsynth.studies.comparison import Comparison, Row
from calsynth.studies.ladder import known_optimum, known_status
from calsynth.studies.trials import Trial
from calsynth.synth.certify import score
from calsynth.synth.methods import METHODS

ROOT = Path(__file__).parents[2]
RUNGS = api.ladder_rungs()
CENSUS = Options(method="census", jobs=1)


def test_the_top_rung_is_the_real_board():
    top, shop = RUNGS[-1].puzzle, load_puzzle()
    assert (top.cells, top.groups) == (shop.cells, shop.groups)
    assert (RUNGS[0].cells, 3 * sum(rung.held_out for rung in RUNGS) >= len(RUNGS)) == (12, True)


def test_boards_never_change():
    assert load_puzzle("m4-d13-w5").board_text().split() == [
        *["Jan", "Feb", "Mar", "Apr", "-"],
        *map(str, range(1, 14)),
        *"--",
    ]
    assert str(api.Piece(load_puzzle("m6-d17-w6-s1").cells)) == "#####./.#####/######/#####./.##..."


def test_every_name_gives_a_connected_board_with_its_labels():
    for months, days, width, seed in [
        (m, d, w, s) for m in (1, 5, 12) for d in (2, 24, 31) for w in (3, 7) for s in range(4)
    ]:
        puzzle = load_puzzle(f"m{months}-d{days}-w{width}" + (f"-s{seed}" if seed else ""))
        assert len(puzzle.all_targets) == months * days and len(components(puzzle.cells, puzzle.grid)) == 1
    with pytest.raises(InputError, match="1 to 12 months"):
        load_puzzle("m13-d5-w4")
    with pytest.raises(InputError, match="months, days and width"):
        load_puzzle("m4-d13")


@pytest.mark.parametrize("rung", RUNGS, ids=lambda rung: rung.name)
def test_the_witnesses_hold(rung):
    puzzle = rung.puzzle
    asked = [(Question(puzzle, rung.fewest), rung.witness)]
    asked += [(Question(puzzle, count, forbidden=(rung.refused,)), s) for count, s in rung.refusers.items() if s]
    for question, drawings in asked:
        pieces = api.load_set(drawings)
        assert len(pieces) == question.pieces and not score(question, pieces).faults(question)


@pytest.mark.parametrize("rung", [rung for rung in RUNGS if rung.cells <= 22], ids=lambda rung: rung.name)
def test_the_solver_agrees_with_the_census(rung):
    puzzle = rung.puzzle
    questions = [Question(puzzle, rung.fewest - 1), Question(puzzle, rung.fewest)]
    questions += [Question(puzzle, rung.fewest - 1, forbidden=(rung.refused,))]
    questions += [Question(puzzle, 1, size, size, fit=True) for size in (rung.largest_piece, rung.largest_piece + 1)]
    for question in questions:
        assert api.synthesize(question, Options(method="cuts", jobs=1)).status == known_status(question)


def test_nothing_is_known_under_other_rules():
    puzzle = RUNGS[0].puzzle
    assert known_status(Question(puzzle, 3, required=("Jan 1",))) is None
    assert known_status(Question(puzzle, 5, distinct=True)) is None
    assert known_status(Question(replace(puzzle, flip=False), 4)) is None
    assert known_status(Question(replace(puzzle, name="mine"), 5, required=("Jan 1",))) == "found"
    assert known_optimum(Question(puzzle, 2, maximize=True)) == RUNGS[0].most_dates[2]


def defeatist(question, options, budget):
    bound = 1 if question.maximize else None
    yield Finding("defeatist", upper_bound=bound, evidence=Evidence("argument", question.describe(), "it looks hard"))


@pytest.mark.parametrize(("maximize", "truth"), [(False, "there is a set"), (True, "the optimum is")])
def test_a_lone_wrong_verdict_is_caught(monkeypatch, maximize, truth):
    monkeypatch.setattr(METHODS, "registered", {"defeatist": defeatist})
    question = Question(RUNGS[0].puzzle, 2 if maximize else 4, maximize=maximize)
    with pytest.raises(Contradiction, match=truth):
        api.compare({"q": question}, {"d": Options(method="defeatist")}, jobs=JobOptions(jobs=1))


def made_up(trials):
    question = Question(RUNGS[0].puzzle, 2, maximize=True)
    rows = [
        Row("q", method, seed, trial, trial.par2(10)) for method in trials for seed, trial in enumerate(trials[method])
    ]
    return Comparison({"q": question}, dict.fromkeys(trials, CENSUS), 10, 100, tuple(rows), 0, False, None)


def test_scores_by_hand():
    settled = [Trial("found", 0, value=8, cpu_seconds=seconds) for seconds in (1, 3, 2, 4)]
    slow, silent = Trial("timeout", 10, value=7), Trial("timeout", 10)
    table = made_up({"a": [*settled[:2], slow], "b": [silent, *settled[2:]]}).scores()
    assert list(table.index) == ["a", "b", "virtual best"]
    assert list(table["solved"]) == [2, 2, 3] and list(table["median"]) == [3, 4, 2]
    assert list(table["par2"]) == pytest.approx([8, 26 / 3, 7 / 3]) and list(table["q1"]) == [2, 3, 1.5]
    # Of 27 dates, the best run misses 19 and the slow one 20.
    assert list(table["score"]) == pytest.approx([(2 + 20 / 21) / 3, 2 / 3, 1])


def test_the_caption_names_the_rules():
    comparison = made_up({"a": [Trial("timeout", 1)]})
    rules = "Rules: solving as many dates as possible."
    assert comparison.caption() == f"Boards and pieces: m3-d9-w4 with 2. {rules} 1 seed, 10 CPU s for each run."
    ruled = replace(comparison, questions={"q": replace(comparison.questions["q"], no_holes=True)})
    assert "as possible; no holes. 1 seed" in ruled.caption()


def test_names_stay_text_in_tables(tmp_path):
    rows = [["a_b & 100% <i>|$x$", 1.5], ["[c] ≤ #1 \\", 2000]]
    write_table(tmp_path / "t.md", ["method", "PAR-2"], rows, "*a* caption")
    write_table(tmp_path / "t.tex", ["method", "PAR-2"], rows, "two\nlines")
    assert r"a\_b \& 100% \<i\>\|\$x\$" in (tmp_path / "t.md").read_text()
    latex = (tmp_path / "t.tex").read_text()
    assert latex.startswith("% two lines\n\\begin{tabular}{lr}\n\\toprule") and "\n {}[c]" in latex
    assert r"a\_b \& 100\%" in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex with booktabs")
def test_the_latex_compiles(tmp_path):
    made_up({"a_b & 100% ^~": [Trial("timeout", 1)], "[c] #1 \\": [Trial("timeout", 1)]}).save_table(tmp_path / "t.tex")
    shutil.copy(ROOT / "results/encodings/ladder.tex", tmp_path)
    body = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{t}\input{ladder}\end{document}"
    (tmp_path / "paper.tex").write_text(body)
    subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, check=True, capture_output=True)


def test_a_study_file_spans_boards_and_numbers_of_pieces(in_process, tmp_path):
    study = 'ladder = "12-14"\npieces = ["fewest-1", "fewest"]\nmethod = ["cuts", "census"]\nencoding = "catalogue"\n'
    (tmp_path / "s.toml").write_text(f'{study}backend = "cpsat"\nrun-time = 30\ntable = ["t.tex", "t.md"]\njobs = 1\n')
    result = in_process(
        "compare", "s.toml", "--backend", "cnf", "--scatter", "s.svg", "--plot", "c.svg", "-o", "r.json"
    )
    assert result.returncode == 0 and "virtual best" in result.stdout
    rows = json.loads((tmp_path / "r.json").read_text())["rows"]
    assert {(row["puzzle"], row["piece_count"], row["status"]) for row in rows} == {
        (name, count, status) for name in ("m3-d9-w4", "m3-d11-w4") for count, status in ((3, "none"), (4, "found"))
    }
    assert {row["method"] for row in rows} == {"cuts/catalogue/cnf", "census"}
    for name in "t.tex", "t.md", "s.svg", "c.svg":
        assert "m3-d11-w4 with 3, 4" in (tmp_path / name).read_text(), name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("piece = 4", "did you mean 'pieces'"),
        ("pieces = 4\neager = 1", "true or false"),
        ("pieces = 4\nrun-time = [1, 2]", "takes one value"),
        ('pieces = "fewest"', "choose boards with --ladder"),
        ('pieces = 4\noutput = "s.toml"', "would overwrite"),
        ("pieces = ", "not valid TOML"),
        ('pieces = 4\npuzzle = ""', "'puzzle' is empty"),
        ('pieces = 4\npuzzle = ","', "empty list"),
    ],
)
def test_a_faulty_study_is_told_its_fault(in_process, tmp_path, text, message):
    (tmp_path / "s.toml").write_text(text)
    result = in_process("compare", "s.toml")
    assert result.returncode == 2 and message in result.stderr
