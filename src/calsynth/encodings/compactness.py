"""How far a drawn piece is from the most compact shape of its size."""

from collections import Counter

from calsynth.encodings.builder import Builder
from calsynth.encodings.connectivity import Literals
from calsynth.encodings.totalizer import unary_sum
from calsynth.model.grids import Cell, Grid


def shortfalls(builder: Builder, grid: Grid, inside: Literals, largest: int) -> list[int]:
    """The j-th literal is true if the piece has more than j fewer pairs of touching cells than a blob of its size."""
    pairs = [(cell, other) for cell in inside for other in grid.neighbours(cell) if other in inside and cell < other]
    ideal = _blob_edges(grid, largest)
    edges = unary_sum(builder, ((1, builder.only_if([inside[a], inside[b]])) for a, b in pairs), ideal[largest])
    sizes = unary_sum(builder, ((1, literal) for literal in inside.values()), largest)
    short = [builder.fresh() for _ in range(ideal[largest] - largest + 1)]
    for size, reached in sizes.items():
        for lacking, literal in enumerate(short):
            if (needed := ideal[size] - lacking) > 0:
                builder.clause([-reached, literal, *([edges[needed]] if needed in edges else [])])
    return short


def _blob_edges(grid: Grid, largest: int) -> dict[int, int]:
    """For each size, the pairs of touching cells in a blob that grows where it touches most, and nearest its seed."""
    contacts: Counter[Cell] = Counter({(0,) * grid.dimension: 0})
    blob: set[Cell] = set()
    edges = {0: 0}
    while len(blob) < largest:
        cell = max(contacts, key=lambda cell: (contacts[cell], -sum((3 * axis - 1) ** 2 for axis in cell)))
        blob.add(cell)
        edges[len(blob)] = edges[len(blob) - 1] + contacts.pop(cell)
        contacts.update(other for other in grid.neighbours(cell) if other not in blob)
    return edges
