"""Reads what a solver printed: SAT, MaxSAT and QBF competition output, a result file, a CP-SAT response."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from calsynth.model.errors import InputError, quote
from calsynth.model.files import FilePath, as_text, read_bytes
from calsynth.model.limits import MAX_SOLVER_OUTPUT_BYTES

Claim = Literal["sat", "optimum", "unsat", "unknown"]
Assignment = NDArray[np.int8]
"""At each variable's number: 1, −1, or 0 if the solver leaves it open."""

_CLAIMS: dict[str, Claim] = {
    "SAT": "sat",
    "SATISFIABLE": "sat",
    "FEASIBLE": "sat",
    "CNF 1": "sat",
    "OPTIMUM FOUND": "optimum",
    "OPTIMAL": "optimum",
    "UNSAT": "unsat",
    "UNSATISFIABLE": "unsat",
    "INFEASIBLE": "unsat",
    "CNF 0": "unsat",
    "UNKNOWN": "unknown",
    "C UNKNOWN": "unknown",
    "INDET": "unknown",
    "INDETERMINATE": "unknown",
    "CNF -1": "unknown",
}
_QBF_CLAIMS: dict[str, Claim] = {"C SATISFIABLE": "sat", "C UNSATISFIABLE": "unsat"}
"""CAQE's. From a solver of another kind, such a line is only a comment."""
_NUMBER = r"-?[0-9]{1,18}"
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_STATUS = re.compile(rf"(?:S |STATUS: ?)?({'|'.join(_CLAIMS)})(?: ({_NUMBER}) ({_NUMBER}))?")
_ECHOED_HEADER = re.compile(rf"C FOUND 'P CNF ({_NUMBER}) ({_NUMBER})' HEADER")
_ECHOED_CUBES = re.compile(rf"C PARSED ({_NUMBER}) CUBES .*")
_ECHOED_VARIABLES = re.compile(rf"(?:C )?\| NUMBER OF VARIABLES: ({_NUMBER}) \|")
_STRAY = re.compile(rf"(?<!\S)(?!{_NUMBER}(?!\S))\S+", re.ASCII)
_LONGEST_STATUS = 200


class NoModel(InputError):
    """The solver says that there is a model, and does not print it."""


@dataclass(frozen=True)
class SolverOutput:
    claim: Claim
    assignment: Assignment | None
    """The last one printed. There is one exactly if the claim is `sat` or `optimum`."""
    cost: int | None = None
    counts: tuple[int, int] | None = None
    """The variables and clauses of the formula, if the solver says what it read."""
    cubes_refuted: int = 0
    """In the log of a formula with cubes."""
    cost_bound: float | None = None
    """The least cost that CP-SAT has not ruled out. With a gap limit it says `OPTIMAL` before the cost has met this."""
    highest_variable: int | None = None
    """In the clauses that MiniSat or Glucose read."""

    def true_variables(self, highest: int) -> frozenset[int]:
        return frozenset(() if self.assignment is None else np.flatnonzero(self.assignment[: highest + 1] > 0).tolist())


def read_solver_output(path: FilePath) -> str:
    """Without a terminal's colour codes, with which a log would not pass for text."""
    return as_text(re.sub(_COLOUR.pattern.encode(), b"", read_bytes(path, MAX_SOLVER_OUTPUT_BYTES)), path)


def parse_solver_output(
    text: str, variables: int, maxsat: bool = False, *, qbf: bool = False, cubes: int = 0
) -> SolverOutput:
    """Lines that no format defines are taken for chatter. A MaxSAT solver's literals need no closing 0.

    The text may hold several runs. It says `unsat` only if none gave up, and if it accounts for each of the `cubes`.
    """
    reader = _Reader(variables, maxsat, qbf, cubes)
    for number, line in enumerate(_COLOUR.sub("", text).split("\n"), 1):
        try:
            reader.take(line.strip())
        except InputError as error:
            raise InputError(f"line {number}: {error}") from error
    return replace(reader.finish(), highest_variable=reader.highest_variable)


def _bound(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"the bound {quote(text)} is not a number") from None


class _Reader:
    def __init__(self, variables: int, maxsat: bool, qbf: bool, cubes: int) -> None:
        self._variables, self._maxsat, self._qbf, self._cubes = variables, maxsat, qbf, cubes
        self._cubes_refuted, self._cubes_of_run = 0, 1
        self._claims: set[Claim] = set()
        self._cost: int | None = None
        self._cost_bound: float | None = None
        self._counts: tuple[int, int] | None = None
        self.highest_variable: int | None = None
        self._literals: list[NDArray[np.int64]] = []
        self._bits: list[str] = []
        self._complete = self._superseded = self._is_response = False
        self._bare = True  # Glucose's result file begins with the literals, and MiniSat's has only SAT before them.

    def take(self, line: str) -> None:
        letter, rest = [*line.split(None, 1), "", ""][:2]
        short = " ".join(line.upper().split()) if len(line) < _LONGEST_STATUS else ""
        if status := _STATUS.fullmatch(short):
            self._claims.add(_CLAIMS[status[1]])
            self._bare = short == "SAT"
            if _CLAIMS[status[1]] == "unsat":
                self._cubes_refuted += self._cubes_of_run
            self._cubes_of_run = 1
            if status[2]:
                self._counts = int(status[2]), int(status[3])
        elif self._qbf and short in _QBF_CLAIMS:
            self._claims.add(_QBF_CLAIMS[short])
        elif parsed := _ECHOED_CUBES.fullmatch(short):
            self._cubes_of_run = int(parsed[1])
            if self._cubes_of_run and not self._cubes:
                raise InputError("it belongs to another formula, which has cubes")
        elif echoed := _ECHOED_VARIABLES.fullmatch(short):
            self.highest_variable = int(echoed[1])
        elif short == "STATUS: MODEL_INVALID":
            raise InputError("CP-SAT calls the model invalid")
        elif letter == "wall_time:":
            self._is_response = True
        elif header := _ECHOED_HEADER.fullmatch(short):
            self._counts = int(header[1]), int(header[2])
        elif letter == "o" and re.fullmatch(_NUMBER, rest):
            self._cost, self._superseded = int(rest), True
        elif letter == "solution:":
            self._bits += re.findall(r"[^\s\[\],]+", rest)
            self._cost_bound = self._cost_bound or 0.0  # A response leaves out a bound of 0.
        elif letter == "best_objective_bound:":
            self._cost_bound = _bound(rest)
        elif letter in ("v", "V"):
            self._superseded &= letter == "v"  # QDIMACS gives each literal a line, and a 0, of its own.
            self._take_values(rest)
        elif self._bare and re.fullmatch(_NUMBER, letter):
            self._take_values(line)
        elif short.startswith(("P CNF", "P WCNF", "P INCCNF")):
            raise InputError("this is a formula, not a solver's output")
        elif line:
            self._bare &= bool(self._claims)

    def _take_values(self, text: str) -> None:
        if not text:
            return
        if self._superseded:
            self._literals, self._bits = [], []
        if self._maxsat and len(text) > 1 and not text.strip("01") and not self._literals:
            self._bits, self._superseded = list(text), True
            return
        if stray := _STRAY.search(text):
            raise InputError(f"the model is truncated or damaged: it has {quote(stray[0])} where a literal should be")
        literals = np.fromstring(text, dtype=np.int64, sep=" ")
        self._complete = self._superseded = not literals[-1]
        self._literals.append(literals[:-1] if self._complete else literals)

    def finish(self) -> SolverOutput:
        claims, gave_up = self._claims - {"unknown"}, "unknown" in self._claims
        assignment = self._from_bits() if self._bits else self._from_literals() if self._literals else None
        if "unsat" in claims and not self._cubes and (len(claims) > 1 or assignment is not None):
            raise InputError("it says both that the formula has a model and that it has none")
        if assignment is not None:  # A solver that is stopped may have printed a model, and no verdict.
            claim: Claim = "optimum" if "optimum" in claims and not gave_up else "sat"
            return SolverOutput(claim, assignment, self._cost, self._counts, cost_bound=self._cost_bound)
        if claims - {"unsat"}:
            raise NoModel(
                "it says that there is a model, but holds none: it is truncated, or the solver was not asked for one "
                "(minisat FORMULA RESULT; glucose -model; depqbf --qdo)"
            )
        if not self._claims and not self._is_response:  # CP-SAT's response leaves out the status UNKNOWN.
            raise InputError("it holds neither a verdict, such as 's SATISFIABLE', nor a model; is it truncated?")
        if self._cubes_refuted > self._cubes > 0:
            raise InputError(f"it refutes {self._cubes_refuted:,} cubes, but the formula has {self._cubes:,}")
        refuted = claims and not gave_up and self._cubes_refuted >= self._cubes
        return SolverOutput("unsat" if refuted else "unknown", None, self._cost, self._counts, self._cubes_refuted)

    def _from_literals(self) -> Assignment:
        literals = np.concatenate(self._literals)
        named = np.abs(literals)
        if (highest := named.max(initial=0)) > self._variables:
            raise InputError(
                f"the model belongs to another formula: it sets variable {highest:,}, and there are {self._variables:,}"
            )
        if not self._complete and not (self._maxsat and len(literals) >= self._variables):
            raise InputError(f"the model is truncated: it stops after {len(literals):,} of {self._variables:,} values")
        if not named.all():
            raise InputError("the model has a 0 before its end")
        assignment = np.zeros(self._variables + 1, np.int8)
        assignment[named] = np.sign(literals)
        if (clashes := named[assignment[named] != np.sign(literals)]).size:
            raise InputError(f"the model makes variable {clashes[0]} both true and false")
        return assignment

    def _from_bits(self) -> Assignment:
        if (length := len(self._bits)) != self._variables:
            cause = "is truncated, or belongs" if length < self._variables else "belongs"
            raise InputError(
                f"the model {cause} to another formula: it has {length:,} values for {self._variables:,} variables"
            )
        if strays := set(self._bits) - {"0", "1"}:
            raise InputError(f"the model has {quote(min(strays))} where 0 or 1 should be")
        return np.array([0, *(1 if bit == "1" else -1 for bit in self._bits)], np.int8)
