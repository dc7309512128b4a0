"""`solve`."""

import contextlib
from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from calsynth.cli.arguments import quick_argument
from calsynth.cli.flags import SetFlags
from calsynth.cli.output import Exit, Output, console
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.dates import parse_target
from calsynth.model.errors import InputError, counted
from calsynth.model.limits import MAX_SHOWN_TILINGS
from calsynth.model.option_fields import TimeLimit
from calsynth.model.puzzle_files import puzzle_record
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Cells, Piece
from calsynth.model.tilings import Tiling, read_tiling, write_tiling
from calsynth.packing.positions import finish, load_placed
from calsynth.render.terminal import tilings_text
from calsynth.synth.given_sets import solve
from calsynth.synth.hints import hint

Date = Annotated[list[str] | None, Argument(metavar="[DATE]", help="Today by default.")]
Hint = Annotated[int | None, Option("--hint", metavar="N", min=0, help="Show only the N largest pieces.")]

_ADVICE_SECONDS = 1


def named_target(puzzle: Puzzle, date: list[str] | None) -> Target:
    return parse_target(puzzle, " ".join(date or ["today"]))


def solve_command(
    given: SetFlags,
    output: Output,
    date: Date = None,
    every: Annotated[bool, Option("--all", help="Show every tiling.")] = False,
    shown: Hint = None,
    placed: Annotated[
        str | None, Option(metavar="DRAWING|FILE", help="Finish this position, with each piece in a letter or number.")
    ] = None,
    time_limit: TimeLimit = None,
) -> Exit:
    """Show a tiling of one date, all of them, or a hint."""
    puzzle = given.load()
    target = named_target(puzzle, date)
    impossible = puzzle.is_impossible(target)
    title = f"{target} (an impossible date)" if impossible else target
    record = {"target": target, "impossible": impossible, "pieces": list(map(str, puzzle.pieces)), "flip": puzzle.flip}
    record["puzzle"] = puzzle_record(puzzle)  # So that the file, given as a set, is played on its own board.
    limit, budget = MAX_SHOWN_TILINGS + 1 if every else 1, Budget(time_limit)
    if fixed := () if placed is None else load_placed(placed, puzzle, target):
        tilings = finish(puzzle, target, fixed, limit, budget)
        title += f", with {counted(len(fixed), 'piece')} placed"
        record["placed"] = fixed
    else:
        tilings = solve(puzzle, puzzle.pieces, target, limit=limit, budget=budget)
    if len(tilings) > MAX_SHOWN_TILINGS:
        raise InputError(f"{target} has more tilings than the limit of {MAX_SHOWN_TILINGS:,}; `count` counts them")
    if every:
        title += f": {counted(len(tilings), 'tiling')}"
        record["total"] = len(tilings)
    if shown is not None:
        tilings = list(dict.fromkeys(_hint(puzzle, tiling, fixed, shown) for tiling in tilings))
        record["hint"] = shown
    if every:
        record["tilings"] = tilings
    if not tilings:
        message = f"no solution, by exhaustive search; {puzzle.flip_rule}"
        argument = None if fixed or puzzle.has_copies else quick_argument(puzzle, target)
        record |= {"evidence": message, "argument": argument and asdict(argument)}
        lines = [f"{title}: {message}", *([str(argument)] if argument else [])]
        if fixed:
            record["take_back"] = culprits = _to_take_back(puzzle, target, fixed, budget)
            spots = [f"{Piece(cells)} in row {cells[0][-2] + 1}, column {cells[0][-1] + 1}" for cells in culprits]
            lines += [f"It can be finished without the piece {spot}." for spot in spots]
        output.report({"status": "none", "tiling": None} | record, *lines)
        return Exit.NONE
    drawing = tilings_text(puzzle, tilings[: 0 if output.json else None], target, console().width)
    output.report({"status": "found", "tiling": tilings[0]} | record, title, drawing)
    return Exit.DONE


def _hint(puzzle: Puzzle, tiling: Tiling, placed: Sequence[Cells], count: int) -> Tiling:
    """The placed pieces, and the `count` largest of the others."""
    placements = read_tiling(puzzle, tiling)
    others = write_tiling(puzzle, [() if cells in placed else cells for cells in placements])
    shown = {*placed, *read_tiling(puzzle, hint(others, count))}
    return write_tiling(puzzle, [cells if cells in shown else () for cells in placements])


def _to_take_back(puzzle: Puzzle, target: Target, placed: Sequence[Cells], budget: Budget) -> list[Cells]:
    """The placed pieces without any one of which the position can be finished, as far as a moment shows."""
    found, moment = [], Budget(min(_ADVICE_SECONDS, budget.remaining))
    with contextlib.suppress(OutOfTime):
        for cells in placed:
            if finish(puzzle, target, [other for other in placed if other != cells], 1, moment):
                found.append(cells)
    return found
