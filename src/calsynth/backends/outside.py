"""Any SAT solver program as a back end. It starts afresh at every call."""

import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from calsynth.backends.model_check import first_unsatisfied
from calsynth.backends.solver import Result, Solver
from calsynth.backends.solver_output import NoModel, SolverOutput, parse_solver_output
from calsynth.encodings.cnf import CnfBuilder
from calsynth.encodings.dimacs import ClauseWriter, line_chunks, literal_line
from calsynth.model.errors import CalsynthError, InputError, quote

_CONFLICT_FLAGS = {"cadical": "-c {}", "clasp": "--solve-limit={}"}
"""How to make a program give up. One that is not listed runs each call to its end."""
_MOST_CONFLICTS = 1 << 29


def program_command(name: str) -> list[str] | None:
    """The program and its arguments, if the name starts with a program."""
    try:
        words = [name] if shutil.which(name) else shlex.split(name)
    except ValueError:
        return None
    return words if words and shutil.which(words[0]) else None


class OutsideSolver(Solver):
    """Its files have no names, so none is left behind when the search is killed."""

    incremental = False

    def __init__(self, command: Sequence[str], at_most_one: str) -> None:
        self.name = shlex.join(command)
        self._command = list(command)
        self._clauses = _scratch_file()
        self._writer = ClauseWriter(self._clauses)
        self.builder = CnfBuilder(self._writer, at_most_one)
        self._result_file = False
        self._least_effort = 0
        try:
            try:
                self._try_out()
            except NoModel:  # MiniSat and its descendants write the model to a second file.
                self._result_file = True
                self._try_out()
        except CalsynthError as error:
            raise InputError(f"{quote(self.name)} does not act as a SAT solver: {error}") from error

    def solve(self, assumptions: Sequence[int] = (), effort: int | None = None) -> Result:
        variables = self.builder.variables
        conflicts = max(effort or 0, self._least_effort)
        flags = _CONFLICT_FLAGS.get(Path(self._command[0]).name, "").format(conflicts).split() if effort else []
        self._writer.flush()
        self._clauses.seek(0)
        with _scratch_file() as formula:
            formula.write(f"p cnf {variables} {self._writer.clauses + len(assumptions)}\n".encode())
            shutil.copyfileobj(self._clauses, formula)
            formula.write("".join(literal_line([literal]) for literal in assumptions).encode())
            try:
                output = self._run(formula, variables, flags)
            except CalsynthError as error:
                raise CalsynthError(f"the solver {quote(self.name)} failed: {error}") from error
        if output.assignment is not None:
            return Result("sat", output.true_variables(variables))
        if output.claim == "unsat":
            return Result("unsat")
        if not flags or conflicts > _MOST_CONFLICTS:
            raise CalsynthError(f"the solver {quote(self.name)} gave up")
        self._least_effort = 4 * conflicts  # What it learnt is lost, so the same effort would fail again.
        return Result("unknown", work=conflicts)

    def _try_out(self) -> None:
        with _scratch_file() as formula:
            formula.write(b"p cnf 2 2\n1 2 0\n-1 0\n")
            if self._run(formula, 2, []).assignment is None:
                raise CalsynthError("it finds no model of a formula that has one")

    def _run(self, formula: IO[bytes], variables: int, flags: Sequence[str]) -> SolverOutput:
        formula.seek(0)
        with _scratch_file() as result:
            handles = [formula.fileno(), result.fileno()][: 1 + self._result_file]
            try:
                ended = subprocess.run(
                    [*self._command, *flags, *(f"/dev/fd/{handle}" for handle in handles)],
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    pass_fds=handles,
                )
            except OSError as error:
                raise CalsynthError(error.strerror) from error
            result.seek(0)
            text = (result.read() if self._result_file else ended.stdout).decode(errors="replace")
        if ended.returncode < 0:
            raise CalsynthError(f"it was killed by signal {-ended.returncode}")
        try:
            output = parse_solver_output(text, variables)
        except NoModel:
            raise
        except InputError as error:
            complaint = ended.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise CalsynthError(
                f"exit code {ended.returncode}, {quote(complaint, 200) if complaint else error}"
            ) from error
        formula.seek(0)
        if output.assignment is not None and (clause := first_unsatisfied(line_chunks(formula), output.assignment)):
            raise CalsynthError(f"its model does not satisfy clause {clause:,}")
        return output


def _scratch_file() -> IO[bytes]:
    return tempfile.TemporaryFile()
