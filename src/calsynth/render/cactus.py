"""The cactus plot: how many runs each method settles within a given time."""

import importlib.util
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path

from calsynth.model.errors import InputError
from calsynth.model.files import FilePath, replacing
from calsynth.render.terminal import printable

_SUFFIXES = (".png", ".svg", ".pdf")
_MARKERS = "osD^vP*X<"
_SHORTEST_SECONDS = 1e-3


def check_plottable(path: FilePath) -> None:
    if Path(path).suffix.lower() not in _SUFFIXES:
        raise InputError(f"cannot plot to {path}: the name must end in {', '.join(_SUFFIXES)}")
    if not importlib.util.find_spec("matplotlib"):
        raise InputError("a plot needs matplotlib: pip install 'calsynth[plot]'")


def save_cactus(path: FilePath, seconds: Mapping[str, Sequence[float]], runs: int, limit: float) -> None:
    """`seconds` has, for each method, the CPU times of the runs that it settled, out of `runs`."""
    check_plottable(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

    with rc_context({"text.parse_math": False}):  # Names are text, whatever dollar signs they have.
        figure = Figure(figsize=(7, 4.5))
        axes = figure.subplots()
        lines = []
        for times, marker in zip(seconds.values(), itertools.cycle(_MARKERS)):
            heights = sorted(max(time, _SHORTEST_SECONDS) for time in times)
            lines += axes.plot(range(1, len(times) + 1), heights, marker=marker, markersize=5, linewidth=1.4)
        labels = [f"{printable(name)}: {len(times)}" for name, times in seconds.items()]
        lines.append(axes.axhline(limit, color="grey", linestyle="--", linewidth=1))
        axes.legend(lines, [*labels, f"limit, {limit:g} s"], loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
        axes.set(xlabel=f"runs settled, of {runs}", ylabel="CPU seconds", yscale="log", xlim=(0.5, runs + 0.5))
        shortest = min([limit / 10, *itertools.chain(*seconds.values())])
        axes.set_ylim(max(shortest, _SHORTEST_SECONDS) / 2, limit * 1.5)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter(NullFormatter())
        axes.grid(alpha=0.3)
        with replacing(path) as scratch:
            figure.savefig(scratch, format=Path(path).suffix[1:].lower(), dpi=150, bbox_inches="tight")
