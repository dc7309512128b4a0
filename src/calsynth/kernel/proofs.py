"""The DRAT and LRAT checkers, and the outlines by which cube-and-conquer orders its targets."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from calsynth import _native
from calsynth.kernel.boards import Mask, board_of, open_masks
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.puzzles import Target
from calsynth.model.questions import Question

_HEAD_BYTES = 1 << 16
_BINARY_DRAT = re.compile(rb"(?:[ad][^\0]*+\0)*+(?:[ad][^\0]*+)?")
_TEXT_LRAT = re.compile(rb"(?:\s|c[^\n]*+)*+\d++[ \t]++(?:d\s|(?:-?[1-9]\d*+[ \t]++)*+0[ \t]++[-\d])")


@dataclass(frozen=True)
class Steps:
    """What the checker made of a proof."""

    format: str
    binary: bool
    count: int
    flaw: str | None
    """None if they refute the formula."""


def check_steps(clauses: bytes, chunks: Iterable[bytes], budget: Budget = UNLIMITED) -> Steps:
    """Checks a proof as it streams, and reads it only up to the contradiction. The clauses have no header.

    The start of the proof tells its format. Only binary proofs have zero bytes, and an LRAT step has two lists.
    """
    chunks, head = filter(None, chunks), b""
    while len(head) < _HEAD_BYTES and (chunk := next(chunks, b"")):
        head += chunk
    start = head[:_HEAD_BYTES]
    binary = b"\0" in start
    lrat = not _BINARY_DRAT.fullmatch(start) if binary else bool(_TEXT_LRAT.match(start))
    whole = itertools.chain([head], chunks)
    count, flaw = _native.check_proof(clauses, lambda: next(whole, b""), binary, lrat, budget.check)
    return Steps("LRAT" if lrat else "DRAT", binary, count, flaw)


def outlines(question: Question, shape: Mask) -> dict[Target, list[bytes]]:
    """For each required target, the shape's rests that have no more parts than there are other pieces.

    Each part is given by two bytes: its area, and its number of independent cycles.
    """
    board, flip = board_of(question.puzzle).native, question.puzzle.flip
    by_target = _native.outlines(board, flip, _regions(question), shape, question.pieces - 1)
    return dict(zip(question.required, by_target, strict=True))


@lru_cache(maxsize=8)
def _regions(question: Question) -> list[Mask]:
    full = board_of(question.puzzle).full
    return [full ^ cells for cells in open_masks(question.puzzle, question.required)]
