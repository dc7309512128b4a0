"""The plots of a comparison: a cactus plot of all methods, and a scatter plot of two."""

import contextlib
import importlib.util
import itertools
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from calsynth.model.errors import InputError
from calsynth.model.files import FilePath, replacing
from calsynth.render.terminal import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

_SUFFIXES = (".png", ".svg", ".pdf")
_MARKERS = "osD^vP*X<"
_SHORTEST_SECONDS = 1e-3
_TITLE_WIDTH = 80


def check_plottable(path: FilePath) -> None:
    if Path(path).suffix.lower() not in _SUFFIXES:
        raise InputError(f"cannot plot to {path}: the name must end in {', '.join(_SUFFIXES)}")
    if not importlib.util.find_spec("matplotlib"):
        raise InputError("a plot needs matplotlib: pip install 'calsynth[plot]'")


def save_cactus(
    path: FilePath, seconds: Mapping[str, Sequence[float]], runs: int, limit: float, title: str = ""
) -> None:
    """`seconds` has, for each method, the CPU times of the runs that it settled, out of `runs`."""
    with _plot(path, (7, 4.5), title) as axes:
        from matplotlib.ticker import MaxNLocator

        lines = []
        for times, marker in zip(seconds.values(), itertools.cycle(_MARKERS)):
            heights = sorted(max(time, _SHORTEST_SECONDS) for time in times)
            lines += axes.plot(range(1, len(times) + 1), heights, marker=marker, markersize=5, linewidth=1.4)
        labels = [f"{printable(name)}: {len(times)}" for name, times in seconds.items()]
        lines.append(axes.axhline(limit, color="grey", linestyle="--", linewidth=1))
        axes.legend(lines, [*labels, f"limit, {limit:g} s"], loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
        axes.set(xlabel=f"runs settled, of {runs}", ylabel="CPU seconds", yscale="log", xlim=(0.5, runs + 0.5))
        axes.set_ylim(_lowest(list(itertools.chain(*seconds.values())), limit), limit * 1.5)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        _label_seconds(axes.yaxis)


def save_scatter(
    path: FilePath,
    methods: tuple[str, str],
    seconds: Mapping[str, Sequence[tuple[float, float]]],
    limit: float,
    title: str = "",
) -> None:
    """`seconds` has, for each question, the two methods' times with each seed. A run not settled lies at the limit."""
    with _plot(path, (5, 5), title) as axes:
        ends = _lowest([time for pairs in seconds.values() for pair in pairs for time in pair], limit), limit * 1.5
        axes.plot(ends, ends, color="grey", linewidth=1)
        for draw_limit in axes.axhline, axes.axvline:
            draw_limit(limit, color="grey", linestyle="--", linewidth=1)
        points = []
        for pairs, marker in zip(seconds.values(), itertools.cycle(_MARKERS)):
            first, second = (
                [min(max(time, _SHORTEST_SECONDS), limit) for time in own] for own in zip(*pairs, strict=True)
            )
            points.append(axes.scatter(first, second, marker=marker))
        axes.legend(points, list(map(printable, seconds)), loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
        across, up = (f"{printable(method)}, CPU seconds" for method in methods)
        axes.set(xlabel=across, ylabel=up, xscale="log", yscale="log", xlim=ends, ylim=ends)
        _label_seconds(axes.xaxis)
        _label_seconds(axes.yaxis)


@contextlib.contextmanager
def _plot(path: FilePath, inches: tuple[float, float], title: str) -> Iterator["Axes"]:
    check_plottable(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context({"text.parse_math": False}):  # Names are text, whatever dollar signs they have.
        figure = Figure(figsize=inches)
        axes = figure.subplots()
        axes.set_title(textwrap.fill(printable(title), _TITLE_WIDTH), fontsize="medium")
        axes.grid(alpha=0.3)
        yield axes
        with replacing(path) as scratch:
            figure.savefig(scratch, format=Path(path).suffix[1:].lower(), dpi=150, bbox_inches="tight")


def _lowest(times: Sequence[float], limit: float) -> float:
    return max(min([limit / 10, *times]), _SHORTEST_SECONDS) / 2


def _label_seconds(axis: "Axis") -> None:
    from matplotlib.ticker import LogLocator, NullFormatter

    axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())
