"""SAT solvers that write proofs: PySAT's CaDiCaL, or a program that takes a formula and a file for its proof."""

import contextlib
import time
from collections.abc import Iterator
from typing import IO

from calsynth.backends.proof_checkers import CheckedProof, checked
from calsynth.encodings.dimacs import Dimacs
from calsynth.encodings.interrupts import pysat_interruptible
from calsynth.jobs.launching import Process
from calsynth.jobs.programs import running, scratch_folder, wait_for
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError, InputError, quote

Model = frozenset[int]

_CHUNK_BYTES = 1 << 16
_POLL_SECONDS = 0.005


def proof_or_model(formula: Dimacs) -> bytes | Model:
    """By PySAT, whose proofs are text DRAT."""
    from pysat.solvers import Solver

    from calsynth.backends.pysat_solver import DEFAULT_SOLVER

    with pysat_interruptible(), Solver(name=DEFAULT_SOLVER, with_proof=True) as solver:
        for line in formula.lines.splitlines():
            solver.add_clause(list(map(int, line.split()[:-1])))
        if solver.solve():
            return frozenset(literal for literal in solver.get_model() if literal > 0)
        return "\n".join([*solver.get_proof(), "0\n"]).encode()


def prover_command(program: str) -> list[str]:
    from calsynth.backends.outside import program_command

    if command := program_command(program):
        return command
    raise InputError(f"the prover {quote(program)} is not a program on PATH")


def decide(formula: Dimacs, program: str | None, budget: Budget) -> CheckedProof | Model:
    """A proof that has been accepted, or a model."""
    if program:
        outcome = _by_program(formula, program, budget)
    else:
        found = proof_or_model(formula)
        outcome = checked(formula, [found], budget) if isinstance(found, bytes) else found
    if isinstance(outcome, CheckedProof) and outcome.flaw:
        raise CalsynthError(f"the solver's proof is refused: {outcome.flaw}")
    return outcome


def _arriving(proof: IO[bytes], prover: Process, budget: Budget) -> Iterator[bytes]:
    """Follows the growing file. It heeds the budget meanwhile, since on a cluster nothing else would stop a prover."""
    while True:
        budget.check()
        has_ended = prover.poll() is not None
        if chunk := proof.read(_CHUNK_BYTES):
            yield chunk
        elif has_ended:
            return
        else:
            time.sleep(_POLL_SECONDS)


def _by_program(formula: Dimacs, program: str, budget: Budget) -> CheckedProof | Model:
    """The proof goes to a scratch file, and is checked while the solver runs."""
    from calsynth.backends.model_check import first_unsatisfied
    from calsynth.backends.solver_output import parse_solver_output

    with scratch_folder() as folder, contextlib.ExitStack() as stack:
        cnf, proof = folder / "formula.cnf", folder / "proof"
        cnf.write_bytes(formula.text())
        proof.touch()
        log = stack.enter_context(open(folder / "printed", "w+b"))
        growing = stack.enter_context(open(proof, "rb", buffering=0))
        try:
            solver = stack.enter_context(running([*prover_command(program), str(cnf), str(proof)], log))
        except OSError as error:
            raise InputError(f"cannot run {quote(program)}: {error.strerror}") from error
        verdict = checked(formula, _arriving(growing, solver, budget), budget)
        wait_for(solver, budget)
        if not verdict.flaw:
            return verdict
        log.seek(0)
        said = log.read().decode(errors="replace").strip()
    try:
        output = parse_solver_output(said, formula.variables)
    except InputError as error:
        complaint = quote(said.splitlines()[-1], 200) if said else error
        raise InputError(f"the prover {quote(program)} failed: exit code {solver.returncode}, {complaint}") from error
    if output.assignment is None:
        return verdict
    if clause := first_unsatisfied([formula.lines], output.assignment):
        raise CalsynthError(f"the solver's model is wrong: it does not satisfy clause {clause:,}")
    return output.true_variables(formula.variables)
