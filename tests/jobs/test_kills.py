"""A census that is killed partway, or loses a worker, must end with the result of an undisturbed one."""

import contextlib
import subprocess
import sys
import time

import psutil
import pytest
from ledgers import read_ledger

from calsynth import InputError, JobOptions, Question, load_puzzle
from calsynth.jobs.runs import run_shards
from calsynth.synth.census.running import take_census

LOOPBACK = "127.0.0.1"


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    path = tmp_path_factory.mktemp("kills") / "board.txt"
    path.write_text("Jan Feb Mar *\n1 2 3 *\n4 5 * *\n* * * *\n* * * *\n")
    return path


def census(board, progress=lambda figures: None, **options):
    """All but the times."""
    taken = take_census(Question(load_puzzle(board), 4, max_size=8), JobOptions(**options), progress=progress)
    shards = {number: (shard.leaders, shard.sets, shard.branches) for number, shard in taken.shards.items()}
    return {**taken.stats, "status": taken.status, "sets": taken.sets, "evidence": taken.evidence, "shards": shards}


@pytest.fixture(scope="module")
def undisturbed(board):
    result = census(board)
    assert result["status"] == "found" and len(result["shards"]) > 50
    return result


@contextlib.contextmanager
def started(*arguments):
    with subprocess.Popen([sys.executable, *map(str, arguments)], stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


# The progress callback holds the run back, so that the kill comes partway on any machine.
SLOW_CENSUS = """
import sys, time
from calsynth import JobOptions, Question, load_puzzle
from calsynth.synth.census.running import take_census
question = Question(load_puzzle(sys.argv[1]), 4, max_size=8)
take_census(question, JobOptions(jobs=2, ledger=sys.argv[2]), progress=lambda figures: time.sleep(0.2))
"""


def test_a_killed_run_resumes(board, undisturbed, tmp_path):
    ledger = tmp_path / "ledger"
    with started("-c", SLOW_CENSUS, board, ledger) as process:
        wait_for(lambda: ledger.exists() and ledger.stat().st_size and len(read_ledger(ledger)[1]) >= 3)
        workers = psutil.Process(process.pid).children()
    assert process.returncode == -9 and len(workers) == 3  # Two, and their guard.
    wait_for(lambda: all(map(has_ended, workers)))
    before = read_ledger(ledger)[1]
    assert len(before) < len(undisturbed["shards"])
    assert census(board, ledger=ledger) == undisturbed
    after = read_ledger(ledger)[1]
    assert all(after[number] == shard for number, shard in before.items())


NESTED = """
import ctypes, subprocess, sys
from calsynth import Budget
from calsynth.jobs.processes import in_child

def solver(sign=sys.argv[1]):
    program = subprocess.Popen(["sh", "-c", f"sleep 200 & sleep 0.2; touch {sign}; wait"])
    ctypes.PyDLL(None).sleep(200)  # Holds the GIL, as CaDiCaL does, so that the worker cannot end itself.

in_child(lambda: in_child(solver, Budget()), Budget())
"""


def test_nothing_that_a_solver_started_outlives_a_killed_command(tmp_path):
    with started("-c", NESTED, tmp_path / "running") as process:
        wait_for((tmp_path / "running").exists)
        wait_for(lambda: "sleep" in [child.name() for child in psutil.Process(process.pid).children(recursive=True)])
        descendants = psutil.Process(process.pid).children(recursive=True)
    wait_for(lambda: all(map(has_ended, descendants)))


@pytest.fixture
def cluster():
    """A scheduler in this process, and two workers in their own."""
    distributed = pytest.importorskip("distributed")
    any_port = f"{LOOPBACK}:0"
    with contextlib.ExitStack() as stack:
        head = distributed.LocalCluster(
            n_workers=0, host=LOOPBACK, dashboard_address=any_port, scheduler_kwargs={"dashboard": False}
        )
        stack.enter_context(head)
        command = ["-m", "distributed.cli.dask_worker", head.scheduler_address, "--host", LOOPBACK, "--nthreads", 1]
        command += ["--no-nanny", "--no-dashboard", "--dashboard-address", any_port]
        workers = [stack.enter_context(started(*command)) for _ in range(2)]
        wait_for(lambda: len(head.scheduler.workers) == 2)
        yield head, workers, lambda: stack.enter_context(started(*command))


def test_a_cluster_that_loses_a_worker_and_then_its_scheduler(board, undisturbed, cluster, tmp_path):
    head, workers, start_worker = cluster
    address = head.scheduler_address

    def after(shards, event):
        return lambda figures: figures["shards"].startswith(f"{shards}/") and event()

    disturbed = census(board, after(20, workers[0].kill), scheduler=address)
    assert disturbed == undisturbed, disturbed.get("error")
    assert workers[0].poll() == -9 and len(head.scheduler.workers) == 1

    def until_unwanted(number, budget):
        (tmp_path / "started").touch()
        while budget.remaining:
            time.sleep(0.01)
        (tmp_path / "stopped").touch()

    def interrupt(figures):
        if (tmp_path / "started").exists():
            raise KeyboardInterrupt

    assert run_shards(until_unwanted, [0], {}, JobOptions(scheduler=address), progress=interrupt).interrupted
    wait_for((tmp_path / "stopped").exists)

    def slow_to_fetch(number, budget):
        if number == 0:  # Holds up the worker's event loop, which serves the results.
            sys.modules["distributed"].get_worker().loop.add_callback(time.sleep, 1)
        return number

    stalled = run_shards(slow_to_fetch, range(12), {}, JobOptions(scheduler=address, time_limit=60))
    assert (stalled.missing, stalled.error) == ((), None)

    workers[1].kill()
    wait_for(lambda: not head.scheduler.workers)
    shown = []
    idle = run_shards(slow_to_fetch, [1], {}, JobOptions(scheduler=address, time_limit=2), progress=shown.append)
    assert idle.missing == (1,) and "has no workers" in idle.error and "has no workers" in str(shown[0])
    start_worker()

    cut_short = census(board, after(5, head.close), scheduler=address, ledger=tmp_path / "ledger")
    assert cut_short["status"] == "unknown" and len(cut_short["shards"]) >= 5
    assert census(board, ledger=tmp_path / "ledger") == undisturbed
    with pytest.raises(InputError, match="no Dask scheduler answers"):
        census(board, scheduler=address, time_limit=2)
