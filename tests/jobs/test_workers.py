"""Workers are started without forking, act as their parent would, are used again, and leave nothing running."""

import importlib
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from calsynth import Budget, CalsynthError, InputError, Options, Question, register_method, synthesize
from calsynth.jobs.metering import Meter
from calsynth.jobs.processes import from_child, in_child
from calsynth.jobs.workers import POOL
from calsynth.model.plugins import Registry
from calsynth.synth.methods import METHODS
from calsynth.testing.brute_force import random_puzzle

QUESTION = Question(random_puzzle(1, cells=9), 4)
PATIENCE_SECONDS = 120

# It has no `if __name__ == "__main__"`, and its refiner cannot be imported from anywhere.
THREADED_SCRIPT = """
import os, threading
vars(os).pop("fork", None)
import calsynth
from calsynth.testing.brute_force import random_puzzle

class FirstDate(calsynth.Refiner):
    adds_dates = True

    def refine(self, candidate):
        return [calsynth.AddDate(target) for target in sorted(candidate.missed)[:1]]

def keep_busy():
    while not done.wait(0.001):
        sum(range(10_000))

print("started")
calsynth.register_refiner("first", FirstDate)
done = threading.Event()
threading.Thread(target=keep_busy).start()
try:
    for seed in range(50):
        options = calsynth.Options(seed=seed, jobs=2, refine="first" if seed % 2 else "both")
        print(calsynth.synthesize(calsynth.Question(random_puzzle(1, cells=9), 4), options).status)
finally:
    done.set()
"""


def run(work):
    return in_child(work, Budget(PATIENCE_SECONDS))


def wait_until_gone(pid):
    patience = Budget(PATIENCE_SECONDS)
    try:
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            patience.check()
            time.sleep(0.02)
    except psutil.NoSuchProcess:
        pass


@pytest.fixture
def alone():
    """Leaves no resting worker, so that the test knows which one gets its next job."""
    POOL.kill_all()


def test_a_script_with_a_busy_thread_and_no_fork_runs_fifty_searches(tmp_path):
    (tmp_path / "script.py").write_text(THREADED_SCRIPT)
    command = [sys.executable, "-W", "error", tmp_path / "script.py"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (result.stderr, result.stdout.split()) == ("", ["started"] + ["found"] * 50)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="only a system that forks can have the fault")
def test_a_forked_copy_of_the_caller_starts_workers_of_its_own():
    script = """
import multiprocessing, os
from calsynth import Budget
from calsynth.jobs.processes import in_child

def has_its_own_worker():
    return in_child(os.getppid, Budget()) == os.getpid()

print(has_its_own_worker(), flush=True)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply(has_its_own_worker), has_its_own_worker())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=120).split() == ["True"] * 3


def test_searches_run_from_several_threads_at_once():
    answers = {}

    def search(pieces):
        answers[pieces] = synthesize(Question(QUESTION.puzzle, pieces), Options(jobs=1, fallback=False)).status

    threads = [threading.Thread(target=search, args=[pieces]) for pieces in (2, 4, 5)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert answers == {2: "none", 4: "found", 5: "found"}


def test_a_worker_is_used_again_in_the_caller_s_directory_and_environment(alone, tmp_path, monkeypatch):
    def surroundings():
        return os.getpid(), Path.cwd(), os.environ.get("CALSYNTH_TEST_WORD")

    assert list(from_child(lambda: [surroundings()[1:]], Budget())) == [(Path.cwd(), None)]
    (worker,) = from_child(lambda: [os.getpid()], Budget())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CALSYNTH_TEST_WORD", "new")
    assert run(surroundings) == (worker, tmp_path.resolve(), "new")


def test_an_edited_module_reaches_the_next_job(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    for word in ("before", "afterwards"):
        (tmp_path / "edited.py").write_text(f"WORD = {word!r}")
        assert run(lambda: importlib.import_module("edited").WORD) == word


def test_what_a_job_prints_is_printed_by_its_parent(capsys):
    run(lambda: [print("out"), print("err", file=sys.stderr), os.write(1, b"past Python, as a solver prints\n")])
    assert capsys.readouterr() == ("out\n", "err\n")


def test_the_parts_of_any_registry_reach_a_worker_and_leave_it(monkeypatch):
    def names_in_a_worker():
        return run(lambda: list(Registry("gadget", "gadgets", {}).registered))

    gadgets = Registry("gadget", "gadgets", {})
    gadgets.register("mine", lambda: None)
    assert names_in_a_worker() == ["mine"]
    gadgets.registered.clear()
    assert names_in_a_worker() == []


def test_a_part_that_cannot_be_sent_fails_only_the_search_that_uses_it(monkeypatch):
    lock = threading.Lock()
    monkeypatch.setattr(METHODS, "registered", {})
    register_method("locked", lambda question, options, budget: lock)
    assert synthesize(QUESTION, Options(jobs=1)).status == "found"
    with pytest.raises(InputError, match=r"method 'locked' cannot be sent to a worker process.*lock"):
        synthesize(QUESTION, Options(method="locked", jobs=1))


def test_a_job_that_does_not_stop_when_it_is_asked_is_killed():
    def deaf():
        yield os.getpid()
        time.sleep(600)

    items = from_child(deaf, Budget())
    worker = next(items)
    items.close()
    wait_until_gone(worker)


def test_a_program_that_a_job_leaves_running_is_killed():
    wait_until_gone(run(lambda: subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"]).pid))


def test_a_job_that_exits_is_an_error():
    with pytest.raises(CalsynthError, match="ended with status 7"):
        run(lambda: sys.exit(7))


def test_sleep_is_noticed_where_every_process_is_said_to_run(alone, monkeypatch):
    """As psutil says on macOS."""
    monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)
    run(os.getpid)
    meter, patience = Meter(), Budget(PATIENCE_SECONDS)
    while not meter.asleep_seconds:
        patience.check()
        time.sleep(0.1)
        meter.read()
    assert meter.peak_bytes > 1 << 20


@pytest.mark.skipif(os.name != "posix", reason="Windows has no sessions")
def test_a_worker_shares_our_session_so_that_nice_holds_but_not_our_group():
    session, group = in_child(lambda: (os.getsid(0), os.getpgid(0)), Budget(PATIENCE_SECONDS))
    assert session == os.getsid(0) and group != os.getpgid(0)


def test_a_program_that_collects_ends_in_silence():
    script = "from calsynth import *; collect(Question(load_puzzle(), 9), 2, Options(method='anneal', jobs=1))"
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=100)
    assert (ended.returncode, ended.stderr) == (0, "")
