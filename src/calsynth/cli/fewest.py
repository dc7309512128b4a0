"""`bound fewest-pieces`."""

from typing import Annotated

from typer import Option

from calsynth.bounds.fewest import fewest_pieces
from calsynth.cli.flags import TilingOrRefusalFlags
from calsynth.cli.output import Exit, Output, console, exit_code
from calsynth.cli.progress import live_progress
from calsynth.jobs.runs import JobOptions
from calsynth.model.limits import MAX_CELLS
from calsynth.render.terminal import set_text


def fewest_pieces_command(
    asked: TilingOrRefusalFlags,
    jobs: JobOptions,
    output: Output,
    seed: Annotated[int, Option(metavar="N", help="Searches take turns by the clock, so the set may still vary.")] = 0,
) -> Exit:
    """Find the least number of pieces: a verified set, and an exhaustive search for one piece fewer."""
    question = asked.question(MAX_CELLS)
    with live_progress() as progress:
        fewest = fewest_pieces(question, jobs, seed=seed, progress=progress)
    witness = fewest.witness
    at_most = witness and len(witness.pieces)
    headlines = {
        "found": f"the minimum is {at_most}",
        "none": "no number of pieces will do",
        "unknown": f"the minimum is at least {fewest.at_least}" + (f" and at most {at_most}" if witness else ""),
    }
    lines = [f"{fewest.status}: {headlines[fewest.status]}", *filter(None, [fewest.note])]
    for evidence in fewest.evidence.values():
        lines.append(f"No {evidence.scope}. By {evidence}.")
    if witness:
        lines += [f"Verified, from {witness.found_by}: {witness.question.describe()}.", ""]
    drawing = [set_text(witness.pieces, question.puzzle.grid, console().width)] if witness else []
    output.report(fewest, *lines, *drawing)
    return exit_code(fewest.status, fewest.interrupted)
