"""A time limit or Ctrl-C ends any command, which keeps what it has and says how far that was verified."""

import json
import resource
import signal
import subprocess
import sys

import pytest

from calsynth import Budget, Options, Question, collect, load_set, verify_set
from calsynth.cli.app import build_app
from calsynth.model.calendar_words import STANDARD_GROUPS
from calsynth.model.puzzle_files import parse_puzzle
from calsynth.synth import certify as certifying
from calsynth.verify import Verifier

MONTHS, DAYS, WEEKDAYS = (list(labels) for labels in STANDARD_GROUPS.values())
YEARS = [f"Y{number}" for number in range(8)]


def board(labels, side):
    cells = labels + ["*"] * (side * side - len(labels))
    return "".join(" ".join(cells[start : start + side]) + "\n" for start in range(0, len(cells), side))


# 20,496 targets; and a board on which a search for the dominoes' tiling of Feb 30 takes for ever.
MANY_TARGETS = f'board = """\n{board(MONTHS + DAYS + WEEKDAYS + YEARS, 14)}"""\n[groups]\nyear = {YEARS}\n'
WIDE = board(MONTHS + DAYS, 16)
MONOMINOES = " ".join("#" * 192)
SMALL = parse_puzzle(board(MONTHS[:3] + DAYS[:4], 4))


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (["synth", "--pieces", 192], "unknown: 192 pieces"),
        (["verify", MONOMINOES], "Not checked: "),
        (["explain"], "Stopped before it had tried"),
        (["bound", "largest-piece"], "unknown: the largest piece has at least"),
        (["bound", "fewest-pieces", "--jobs", 1], "unknown: the minimum is at least"),
        (["extreme", "easiest", "--pieces", 192, "--jobs", 1], "unknown: 192 pieces"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_no_step_ignores_the_limit(calsynth_process, tmp_path, command, said):
    """Each would take ten seconds or far more. Processor time does not depend on the machine's load."""
    (tmp_path / "years.toml").write_text(MANY_TARGETS)
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    result = calsynth_process(*command, "--puzzle", "years.toml", "--time-limit", 0.3)
    assert result.returncode == 3 and said in result.stdout
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before < 6


def test_impossible_dates_that_nobody_asked_about_hold_nothing_up(monkeypatch):
    monkeypatch.setattr(certifying, "_UNASKED_CPU_SECONDS", 0.2)
    question = Question(parse_puzzle(WIDE), 127, max_size=2, required=("Jan 2",))
    answer = certifying.certify(question, load_set(" ".join(["##"] * 127)), "a test")
    assert answer.status == "found" and "was not asked, and is not settled" in answer.note
    assert "whether it refuses" in verify_set(answer, budget=Budget(100)).unchecked[0]


@pytest.fixture
def ctrl_c_at_the_fifth_tiling(monkeypatch):
    read = Verifier.read

    def interrupted(verifier, target, tiling):
        if len(verifier.tilings) == 4:
            signal.raise_signal(signal.SIGINT)
        return read(verifier, target, tiling)

    monkeypatch.setattr(Verifier, "read", interrupted)


@pytest.mark.usefixtures("ctrl_c_at_the_fifth_tiling")
def test_ctrl_c_while_verifying_keeps_the_set(capsys):
    pieces, extent = load_set(" ".join("#" * 14)), "Verified: tilings of 4 of 12 targets. Not checked: Feb 1"
    answer = certifying.certify(Question(SMALL, 14), pieces, "a test")
    assert (answer.status, answer.interrupted, answer.pieces, len(answer.tilings)) == ("unknown", True, pieces, 4)
    assert extent in answer.note
    collection = collect(Question(SMALL, 14), 1, Options(method="anneal", jobs=1))
    assert collection.interrupted and not collection.sets
    assert "The set # # #" in collection.note and extent in collection.note
    assert build_app(["verify"])(["verify"], standalone_mode=False) == 130
    assert "Verified: tilings of 4 of 366 targets" in capsys.readouterr().err


def test_ctrl_c_after_the_command_has_ended_is_ignored():
    program = (
        "import atexit, signal, calsynth.cli\natexit.register(signal.raise_signal, signal.SIGINT)\ncalsynth.cli.main()"
    )
    result = subprocess.run([sys.executable, "-c", program, "--version"], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_result_that_cannot_be_saved_is_printed_whole(calsynth, tmp_path):
    (tmp_path / "board.txt").write_text(SMALL.board_text())
    result = calsynth(
        "census", "--puzzle", "board.txt", "--pieces", 7, "--largest", "4-5", "--jobs", 1, "-o", "/dev/full"
    )
    shown, _, record = result.stdout.partition("\n{")
    assert result.returncode == 2 and "cannot write" in result.stderr
    assert "more, which" in shown and len(json.loads("{" + record)["sets"]) > 50
