"""What outside checkers are handed, and that neither they, nor provers, nor their files outlast the work."""

import os
import tempfile
from multiprocessing.connection import wait

import pytest

from calsynth import JobOptions, Question, prove_by_cubes
from calsynth.backends.proof_checkers import checked
from calsynth.backends.provers import decide
from calsynth.encodings.dimacs import Dimacs
from calsynth.jobs.children import Child, Inbox
from calsynth.model.budget import Budget, OutOfTime
from calsynth.testing.brute_force import random_puzzle

FORMULA = Dimacs(2, 4, b"1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0\n")
PATIENCE_SECONDS = 60


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a shell script on PATH under a name, and has temporary files go to `scratch`."""
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path), os.defpath]))

    def write(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return write


class Lingerer:
    """A script whose child never ends. Both hold a pipe open, so its end shows that they are gone."""

    def __init__(self, folder):
        os.mkfifo(folder / "alive")
        self._pipe = os.open(folder / "alive", os.O_RDONLY | os.O_NONBLOCK)
        self.script = f"exec 9> '{folder}/alive'; sleep 600 & echo >&9; wait"

    def has_started(self, seconds=0):
        return bool(wait([self._pipe], seconds))

    def has_ended(self):
        assert os.read(self._pipe, 1) == b"\n"
        return bool(wait([self._pipe], PATIENCE_SECONDS)) and os.read(self._pipe, 1) == b""


class Stopped(Exception):
    pass


class UntilStarted(Budget):
    """Ends once the program runs, as the budget of a cluster's worker does when the command is gone."""

    def __init__(self, lingerer):
        super().__init__(PATIENCE_SECONDS)
        self._lingerer = lingerer

    @property
    def remaining(self):
        return 0.0 if self._lingerer.has_started() else super().remaining


@pytest.mark.parametrize(
    ("program", "proof", "plain"),
    [
        ("drat-trim", b"c by a solver\n1 0\n0\n", b"1 0\n0\n"),
        ("drat-trim", b"\t1\t0 d\t1\r\n2 0 c done\n0", b"1 0\nd 1 2 0\n0\n"),
        ("drat-trim", b"a\x02\0a\0", b"a\x02\0a\0"),
        ("cake_lpr", b"c note\n5 1 0 1 2 0\n5 d 1 0\n\t6 0\n5 3 4 0\n", b"5 1 0 1 2 0\n5 d 1 0\n6 0 5 3 4 0\n"),
    ],
)
def test_a_checker_gets_a_plain_copy(install, tmp_path, program, proof, plain):
    install(program, f"cp \"$2\" '{tmp_path}/seen'; echo s VERIFIED; echo s VERIFIED UNSAT")
    verdict = checked(FORMULA, [proof])
    assert verdict.flaw is None and program in verdict.checkers
    assert (tmp_path / "seen").read_bytes() == plain
    assert not list((tmp_path / "scratch").iterdir())


def test_a_checker_ends_with_the_budget(install, tmp_path):
    lingerer = Lingerer(tmp_path)
    install("drat-trim", lingerer.script)
    with pytest.raises(OutOfTime):
        checked(FORMULA, [b"1 0\n0\n"], UntilStarted(lingerer))
    assert lingerer.has_ended() and not list((tmp_path / "scratch").iterdir())


def test_a_silent_prover_ends_with_the_budget(install, tmp_path):
    lingerer = Lingerer(tmp_path)
    install("prover", lingerer.script)
    with pytest.raises(OutOfTime):
        decide(FORMULA, "prover", UntilStarted(lingerer))
    assert lingerer.has_ended()


def test_a_prover_on_a_dask_worker_ends_with_the_command(install, tmp_path):
    from distributed import LocalCluster

    def stop_once_it_runs(_):
        if lingerer.has_started():
            raise Stopped

    lingerer, question = Lingerer(tmp_path), Question(random_puzzle(3, 15, (3, 3)), 3)
    install("prover", lingerer.script)
    alone = {"n_workers": 1, "threads_per_worker": 1, "processes": False}
    with LocalCluster(**alone, protocol="tcp", host="127.0.0.1", dashboard_address=None) as own:
        jobs = JobOptions(scheduler=own.scheduler_address)
        with pytest.raises(Stopped):
            prove_by_cubes(question, tmp_path / "p", jobs, prover="prover", progress=stop_once_it_runs)
        assert lingerer.has_ended()


def test_a_check_that_is_killed_leaves_nothing(install, tmp_path):
    lingerer = Lingerer(tmp_path)
    install("drat-trim", lingerer.script)
    child = Child(lambda _: [checked(FORMULA, [b"1 0\n0\n"])], Inbox())
    assert lingerer.has_started(PATIENCE_SECONDS) and list((tmp_path / "scratch").iterdir())
    child.kill()
    assert lingerer.has_ended()
    patience = Budget(PATIENCE_SECONDS)
    while list((tmp_path / "scratch").iterdir()):
        patience.check()
