"""`solve` and `count`."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from calsynth.cli.arguments import quick_argument
from calsynth.cli.flags import DateFlags, SetFlags, TimeLimit
from calsynth.cli.output import Exit, Output, console, counted
from calsynth.kernel.tiling import count_tilings
from calsynth.model.budget import Budget
from calsynth.model.dates import parse_target
from calsynth.model.errors import InputError
from calsynth.model.limits import MAX_SHOWN_TILINGS
from calsynth.model.puzzles import Puzzle, Target
from calsynth.render.terminal import tilings_text
from calsynth.synth.given_sets import solve
from calsynth.synth.hints import hint

Date = Annotated[list[str] | None, Argument(metavar="[DATE]", help="Today by default.")]
Hint = Annotated[int | None, Option("--hint", metavar="N", min=0, help="Show only the N largest pieces.")]


def named_target(puzzle: Puzzle, date: list[str] | None) -> Target:
    return parse_target(puzzle, " ".join(date or ["today"]))


def solve_command(
    given: SetFlags,
    output: Output,
    date: Date = None,
    every: Annotated[bool, Option("--all", help="Show every tiling.")] = False,
    shown: Hint = None,
    time_limit: TimeLimit = None,
) -> Exit:
    """Show a tiling of one date, all of them, or a hint."""
    puzzle = given.load()
    target = named_target(puzzle, date)
    impossible = puzzle.is_impossible(target)
    title = f"{target} (an impossible date)" if impossible else target
    record = {"target": target, "impossible": impossible, "pieces": list(map(str, puzzle.pieces)), "flip": puzzle.flip}
    tilings = solve(
        puzzle, puzzle.pieces, target, limit=MAX_SHOWN_TILINGS + 1 if every else 1, budget=Budget(time_limit)
    )
    if len(tilings) > MAX_SHOWN_TILINGS:
        raise InputError(f"{target} has more tilings than the limit of {MAX_SHOWN_TILINGS:,}; `count` counts them")
    if every:
        title += f": {counted(len(tilings), 'tiling')}"
        record["total"] = len(tilings)
    if shown is not None:
        tilings = list(dict.fromkeys(hint(tiling, shown) for tiling in tilings))
        record["hint"] = shown
    if every:
        record["tilings"] = tilings
    if not tilings:
        message = f"no solution, by exhaustive search; {puzzle.flip_rule}"
        argument = quick_argument(puzzle, target)
        record |= {"evidence": message, "argument": argument and asdict(argument)}
        output.report(
            {"status": "none", "tiling": None} | record, f"{title}: {message}", *[str(argument)] * bool(argument)
        )
        return Exit.NONE
    drawing = tilings_text(puzzle, tilings[: 0 if output.json else None], target, console().width)
    output.report({"status": "found", "tiling": tilings[0]} | record, title, drawing)
    return Exit.DONE


def count_command(given: SetFlags, dates: DateFlags, output: Output, time_limit: TimeLimit = None) -> Exit:
    """Count the tilings of every date."""
    puzzle = given.load()
    targets = puzzle.all_targets if dates.dates is None else dates.targets(puzzle)
    budget = Budget(time_limit)
    counts = count_tilings(puzzle, puzzle.pieces, targets, budget=budget)
    seconds = budget.elapsed
    impossible = {target: counts.pop(target) for target in targets if puzzle.is_impossible(target)}
    total = sum(counts.values())
    width = max(map(len, targets)) + 2
    lines = [f"{target:{width}}{count}" for target, count in counts.items()]
    lines += [f"{target:{width}}{count:<{width}}impossible" for target, count in impossible.items()]
    summary = f"{counted(total, 'tiling')} of {counted(len(counts), 'real target')}"
    lines.append(f"{summary}, counted in {seconds:.3f} s; {puzzle.flip_rule}.")
    if len(counts) > 1:
        fewest, most = min(counts, key=counts.__getitem__), max(counts, key=counts.__getitem__)
        lines.append(f"{fewest} has the fewest, {counts[fewest]:,}, and {most} the most, {counts[most]:,}.")
    table = "\n".join(lines)
    output.report({"total": total, "seconds": seconds, "counts": counts, "impossible": impossible}, table)
    return Exit.DONE
