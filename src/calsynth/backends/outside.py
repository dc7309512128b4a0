"""Any SAT solver program as a back end. It starts afresh at every call."""

import os
import shlex
import shutil
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path

from calsynth.backends.model_check import first_unsatisfied
from calsynth.backends.solver import Result, Solver
from calsynth.backends.solver_output import NoModel, SolverOutput, parse_solver_output
from calsynth.encodings.cnf import CnfBuilder
from calsynth.encodings.dimacs import ClauseWriter, line_chunks, literal_line
from calsynth.jobs.programs import running, scratch_folder
from calsynth.model.errors import CalsynthError, InputError, quote

_CONFLICT_FLAGS = {"cadical": "-c {}", "clasp": "--solve-limit={}"}
"""How to make a program give up. One that is not listed runs each call to its end."""
_MOST_CONFLICTS = 1 << 29
_FORMULA = "formula.cnf"


def program_command(name: str) -> list[str] | None:
    """The program and its arguments, if the name starts with a program."""
    # On Windows a backslash parts the folders of a path, and escapes nothing.
    line = name.replace("\\", "\\\\") if os.sep == "\\" else name
    try:
        words = [name] if shutil.which(name) else shlex.split(line)
    except ValueError:
        return None
    return words if words and shutil.which(words[0]) else None


class OutsideSolver(Solver):
    """Each call writes the formula to a scratch file, runs the program on it, and checks any model that it gives."""

    incremental = False

    def __init__(self, command: Sequence[str], at_most_one: str) -> None:
        self.name = shlex.join(command)
        self._command = list(command)
        self._clauses = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the solver)
        self._writer = ClauseWriter(self._clauses)
        self.builder = CnfBuilder(self._writer, at_most_one)
        weakref.finalize(self, self._clauses.close)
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
        with scratch_folder() as folder:
            with open(folder / _FORMULA, "wb") as formula:
                formula.write(f"p cnf {variables} {self._writer.clauses + len(assumptions)}\n".encode())
                shutil.copyfileobj(self._clauses, formula)
                formula.write("".join(literal_line([literal]) for literal in assumptions).encode())
            try:
                output = self._run(folder, variables, flags)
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
        with scratch_folder() as folder:
            (folder / _FORMULA).write_bytes(b"p cnf 2 2\n1 2 0\n-1 0\n")
            if self._run(folder, 2, []).assignment is None:
                raise CalsynthError("it finds no model of a formula that has one")

    def _run(self, folder: Path, variables: int, flags: Sequence[str]) -> SolverOutput:
        """Solves the formula that lies in the folder."""
        formula, result, printed, errors = (folder / name for name in (_FORMULA, "result", "printed", "errors"))
        files = [formula, result] if self._result_file else [formula]
        result.touch()
        try:
            with (
                open(printed, "wb") as log,
                open(errors, "wb") as complaints,
                running([*self._command, *flags, *map(str, files)], log, complaints) as ended,
            ):
                ended.wait()
        except OSError as error:
            raise CalsynthError(error.strerror) from error
        text = (result if self._result_file else printed).read_bytes().decode(errors="replace")
        if ended.returncode < 0:
            raise CalsynthError(f"it was killed by signal {-ended.returncode}")
        try:
            output = parse_solver_output(text, variables)
        except NoModel:
            raise
        except InputError as error:
            complaint = errors.read_bytes().decode(errors="replace").strip().partition("\n")[0]
            raise CalsynthError(
                f"exit code {ended.returncode}, {quote(complaint, 200) if complaint else error}"
            ) from error
        with open(formula, "rb") as lines:
            if output.assignment is not None and (clause := first_unsatisfied(line_chunks(lines), output.assignment)):
                raise CalsynthError(f"its model does not satisfy clause {clause:,}")
        return output
