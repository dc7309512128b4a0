"""`solve` and `count`."""

from typing import Annotated

from typer import Argument

from calsynth.cli.flags import DateFlags, SetFlags, TimeLimit
from calsynth.cli.output import Exit, Output, console
from calsynth.kernel.tiling import count_tilings
from calsynth.model.budget import Budget
from calsynth.model.dates import parse_target
from calsynth.render.terminal import tiling_text
from calsynth.synth.given_sets import solve


def solve_command(
    given: SetFlags,
    output: Output,
    date: Annotated[list[str] | None, Argument(metavar="[DATE]", help="Today by default.")] = None,
    time_limit: TimeLimit = None,
) -> Exit:
    """Show a tiling of one date."""
    puzzle = given.load()
    target = parse_target(puzzle, " ".join(date or ["today"]))
    impossible = target in puzzle.impossible
    title = f"{target} (an impossible date)" if impossible else target
    record = {"target": target, "impossible": impossible, "pieces": list(map(str, puzzle.pieces)), "flip": puzzle.flip}
    tilings = solve(puzzle, puzzle.pieces, target, budget=Budget(time_limit))
    if not tilings:
        message = f"no solution, by exhaustive search; {puzzle.flip_rule}"
        output.report({"status": "none", "tiling": None, "evidence": message} | record, f"{title}: {message}")
        return Exit.NONE
    drawing = tiling_text(puzzle, tilings[0], target, console().width)
    output.report({"status": "found", "tiling": tilings[0]} | record, title, drawing)
    return Exit.DONE


def count_command(given: SetFlags, dates: DateFlags, output: Output, time_limit: TimeLimit = None) -> Exit:
    """Count the tilings of every date."""
    puzzle = given.load()
    targets = puzzle.all_targets if dates.dates is None else dates.targets(puzzle)
    budget = Budget(time_limit)
    counts = count_tilings(puzzle, puzzle.pieces, targets, budget=budget)
    seconds = budget.elapsed
    impossible = {target: counts.pop(target) for target in puzzle.impossible if target in counts}
    total = sum(counts.values())
    lines = [f"{target}\t{count}" for target, count in counts.items()]
    lines += [f"{target}\t{count}\timpossible" for target, count in impossible.items()]
    lines.append(f"{total:,} tilings of {len(counts):,} real targets, counted in {seconds:.3f} s; {puzzle.flip_rule}.")
    if counts:
        fewest, most = min(counts, key=counts.__getitem__), max(counts, key=counts.__getitem__)
        lines.append(f"{fewest} has the fewest, {counts[fewest]:,}, and {most} the most, {counts[most]:,}.")
    table = "\n".join(line.expandtabs(max(map(len, targets)) + 2) for line in lines)
    output.report({"total": total, "seconds": seconds, "counts": counts, "impossible": impossible}, table)
    return Exit.DONE
