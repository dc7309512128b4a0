"""Cells as a networkx graph. Importing networkx takes a tenth of a second, so searches use `shapes.components`."""

from collections.abc import Iterable

import networkx

from calsynth.model.grids import Cell, Grid


def cell_graph(cells: Iterable[Cell], grid: Grid) -> "networkx.Graph[Cell]":
    """Two cells are joined if they touch."""
    nodes = dict.fromkeys(cells)
    return networkx.from_dict_of_lists({cell: nodes.keys() & grid.neighbours(cell) for cell in nodes})
