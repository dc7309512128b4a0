import functools
import os
import resource
import signal
import sqlite3
import time

import pytest
from ledgers import read_ledger

from calsynth.jobs.runs import JobOptions, run_shards
from calsynth.model.budget import Budget
from calsynth.model.errors import InputError

WORK = {"work": "squares", "question": {"pieces": 3}}


def square(number, budget):
    return number, number * number


def hang_from_three(number, budget):
    time.sleep(60 * (number >= 3))
    return number


def results(run):
    return {number: shard.result for number, shard in run.finished.items()}


@pytest.fixture
def ledger(tmp_path):
    path = tmp_path / "work.db"
    run_shards(square, range(300), WORK, JobOptions(ledger=path))
    return path


def test_chosen_shards_run_in_the_chosen_order_on_one_lasting_worker():
    seen = []
    run = run_shards(lambda number, _: seen.append(number) or seen, [5, 1, 5, 3], WORK, JobOptions(jobs=1))
    assert results(run) == {1: [5, 1], 3: [5, 1, 3], 5: [5]}
    assert (run.missing, run.error, run.interrupted, seen) == ((), None, False, [])


def test_a_resumed_run_does_only_what_is_missing(ledger):
    run = run_shards(lambda *_: "new", [299, 300], WORK, JobOptions(ledger=ledger))
    assert results(run) == {299: [299, 299**2], 300: "new"}
    identity, finished = read_ledger(ledger)
    assert (identity, list(finished)) == (WORK, list(range(301)))
    assert run.cpu_seconds == finished[299].cpu_seconds + finished[300].cpu_seconds > 0


def test_the_time_limit_stops_a_shard_that_never_polls():
    class UntilThreeAreDone(Budget):
        remaining = 60

    def count(figures):
        budget.remaining = 0 if figures["shards"] == "3/6" else 60

    budget = UntilThreeAreDone(60)
    run = run_shards(hang_from_three, range(6), WORK, JobOptions(jobs=2), budget=budget, progress=count)
    assert (list(run.finished), run.missing, run.error) == ([0, 1, 2], (3, 4, 5), None)


def test_ctrl_c_returns_and_records_what_is_finished(tmp_path):
    def interrupt(figures):
        if figures["shards"] == "3/6":
            assert figures["time left"].startswith("about")
            signal.raise_signal(signal.SIGINT)

    run = run_shards(hang_from_three, range(6), WORK, JobOptions(ledger=tmp_path / "l"), progress=interrupt)
    assert run.interrupted
    assert list(run.finished) == list(read_ledger(tmp_path / "l")[1]) == [0, 1, 2]


def test_a_killed_worker_costs_nothing_and_a_deadly_shard_only_itself(tmp_path):
    def task(number, budget):
        if number == 4 or (number == 2 and not (tmp_path / "died").exists()):
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number

    run = run_shards(task, range(8), WORK, JobOptions(jobs=1))
    assert run.missing == (4,)
    assert "shard 4" in run.error and "SIGKILL" in run.error


def test_an_exception_fails_its_shard_but_bad_input_ends_the_run():
    run = run_shards(lambda number, _: 1 // number, range(3), WORK, JobOptions())
    assert run.missing == (0,) and "ZeroDivisionError" in run.error
    with pytest.raises(InputError, match="--jobs"):
        run_shards(lambda *_: JobOptions(jobs=0), range(3), WORK, JobOptions())


def execute(statement, path):
    with sqlite3.connect(path) as database:
        database.execute(statement)
    database.close()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-5000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"[17,289]", b"[17,288]")), "shard 17"),
        (lambda path: path.write_text("my notes\n" * 50), "not a calsynth ledger"),
        (lambda path: path.write_text("x"), "not a calsynth ledger"),
        (functools.partial(execute, "PRAGMA application_id = 0"), "not a calsynth ledger"),
        (functools.partial(execute, "PRAGMA user_version = 2"), "format 2"),
        (functools.partial(execute, "DROP TABLE shards"), "damaged"),
        (functools.partial(execute, "DELETE FROM work"), "damaged"),
        (
            functools.partial(execute, "UPDATE work SET identity = replace(identity, 3, 4)"),
            "differs in question.pieces",
        ),
    ],
)
def test_a_wrong_ledger_is_refused_and_left_alone(ledger, spoil, message):
    spoil(ledger)
    before = ledger.read_bytes()
    with pytest.raises(InputError, match=message):
        run_shards(square, range(400), WORK, JobOptions(ledger=ledger))
    assert ledger.read_bytes() == before


def test_a_ledger_that_cannot_grow_ends_the_run_and_keeps_its_shards(ledger):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (ledger.stat().st_size, limits[1]))
    try:
        run = run_shards(lambda *_: "x" * 50_000, range(310), WORK, JobOptions(ledger=ledger))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "cannot write the ledger" in run.error
    assert len(run.finished) > len(read_ledger(ledger)[1]) == 300
    assert not run_shards(square, range(310), WORK, JobOptions(ledger=ledger)).missing


def test_shards_of_different_searches_are_never_mixed(ledger):
    def run(numbers, search):
        return run_shards(lambda *_: f"search {search}", numbers, WORK, JobOptions(ledger=ledger), search=search)

    quoted = run([2, 3], 2)
    assert (results(quoted), quoted.search) == ({2: [2, 4], 3: [3, 9]}, 1) and "Quoted" in quoted.note
    afresh = run([299, 300], 2)
    assert (results(afresh), afresh.search) == ({299: "search 2", 300: "search 2"}, 2) and "300 shards" in afresh.note
    assert results(run([0, 299, 301], 1)) == {0: [0, 0], 299: [299, 299**2], 301: "search 1"}
    assert list(read_ledger(ledger)[1]) == [299, 300]
