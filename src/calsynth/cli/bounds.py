"""`bound largest-piece`."""

from collections.abc import Iterator
from dataclasses import replace

from rich.text import Text

from calsynth.bounds.largest import LargestOptions, LargestPiece, largest_piece
from calsynth.cli.answers import credit_lines
from calsynth.cli.flags import DateFlags, PuzzleFlags
from calsynth.cli.output import Exit, Output, console, exit_code
from calsynth.cli.progress import live_progress
from calsynth.cli.proofs import ProofFlag
from calsynth.render.terminal import set_text

_MOST_DRAWN = 12


def largest_piece_command(
    board: PuzzleFlags, dates: DateFlags, options: LargestOptions, proof: ProofFlag, output: Output
) -> Exit:
    """Find the largest connected piece that fits on every date."""
    puzzle = board.load()
    with live_progress() as progress:
        result = largest_piece(puzzle, dates.targets(puzzle), options, progress=progress)
    if result.refuted and not result.interrupted:
        refuted = proof.proved(result.refuted, options, result.seconds)
        result = replace(result, refuted=refuted, interrupted=refuted.interrupted)
    output.report(result, *_lines(result))
    return exit_code(result.status, result.interrupted)


def _lines(result: LargestPiece) -> Iterator[str | Text]:
    at_least = "" if result.status == "found" else "at least "
    yield f"{result.status}: the largest piece has {at_least}{result.size} cells, after {result.seconds:.1f} s."
    if result.fitting:
        yield f"By {result.fitting.found_by}, and verified: {result.fitting.question.describe()}."
    if result.refuted:
        yield f"None has {result.refuted.question.min_size} or more, by {result.refuted.evidence}."
        yield from credit_lines(result.refuted)
    if result.fitting:
        yield from ("", set_text(result.pieces[:_MOST_DRAWN], result.fitting.puzzle.grid, console().width))
        yield from ("", " ".join(map(str, result.pieces)))
