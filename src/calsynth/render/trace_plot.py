"""A search's trace as a plot: how near its sets came, and how its formula grew."""

import itertools
from collections import defaultdict
from pathlib import Path

from calsynth.model.files import FilePath, replacing
from calsynth.model.traces import read_trace
from calsynth.render.plots import check_plottable
from calsynth.render.terminal import printable

_PANELS = {"faults": "targets wrong", "bound": "upper bound", "clauses": "clauses", "dates": "dates in the formula"}


def save_trace_plot(trace: FilePath, path: FilePath) -> None:
    """Plots what `synth --trace` wrote: one panel for each figure that it has, and one colour for each method."""
    check_plottable(path)
    rounds = read_trace(trace)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    by_method = defaultdict(list)
    for round in rounds:
        by_method[printable(str(round.get("method", "")))].append(round)
    panels = [name for name in _PANELS if name == "faults" or any(round.get(name) for round in rounds)]
    with rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(7, 1 + 1.8 * len(panels)), layout="constrained")
        column = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
        lines = []
        for axes, name in zip(column, panels, strict=True):
            for number, own in enumerate(by_method.values()):
                known = [round for round in own if round.get(name) is not None]
                seconds, values = [round["seconds"] for round in known], [round[name] for round in known]
                axes.plot(seconds, values, ".", color=f"C{number}", markersize=3, alpha=0.5, rasterized=True)
                if name == "faults":
                    lines += axes.step(seconds, list(itertools.accumulate(values, min)), f"C{number}", where="post")
            axes.set_ylabel(_PANELS[name])
            axes.grid(alpha=0.3)
        column[0].legend(lines, [f"{method}: {len(own):,} rounds" for method, own in by_method.items()])
        column[-1].set_xlabel("seconds")
        with replacing(path) as scratch:
            figure.savefig(scratch, format=Path(path).suffix[1:].lower(), dpi=150)
