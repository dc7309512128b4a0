"""The DRAT checker."""

from calsynth import _native
from calsynth.model.budget import UNLIMITED, Budget


def proof_flaw(clauses: bytes, proof: bytes, budget: Budget = UNLIMITED) -> str | None:
    """None if the proof, in text or binary, refutes the clauses, which are DIMACS lines without a header."""
    return _native.proof_flaw(clauses, proof, budget.check)
