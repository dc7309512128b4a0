"""The rules `--keep`, `--no-holes` and `--distinct`, for drawn pieces."""

from calsynth.encodings.builder import Builder
from calsynth.encodings.freeform.connectivity import Reach
from calsynth.encodings.freeform.drawings import Drawing
from calsynth.encodings.freeform.geometry import Motion, bounding_box
from calsynth.model.shapes import Piece


def keep(builder: Builder, piece: Drawing, shape: Piece) -> None:
    """The piece is the shape, in one of its places."""
    drawn = ([x if cell in place else -x for cell, x in piece.has.items()] for place in piece.places(shape))
    builder.clause([builder.only_if(literals) for literals in drawn])


def forbid_holes(builder: Builder, piece: Drawing, reach: Reach) -> None:
    """Every empty cell of the frame's box is connected to the box's sides."""
    always, box = builder.fresh(), bounding_box(tuple(piece.has))
    builder.clause([always])
    empty = {cell: -piece.has[cell] if cell in piece.has else always for cell in box}
    sides = {cell: empty[cell] for cell in box if set(piece.grid.neighbours(cell)) - set(box)}
    reach(builder, piece.grid, empty, sides, len(box) - len(sides))


def differ(builder: Builder, first: Drawing, second: Drawing, motion: Motion) -> None:
    """The motion does not take the first piece to the second."""
    one, other, images = first.has, second.has, set(motion.values())
    reasons = [one[cell] for cell in one if cell not in motion]
    reasons += [other[cell] for cell in other if cell not in images]
    for cell, image in motion.items():
        reasons.append(differs := builder.fresh())
        builder.clause([-differs, one[cell], other[image]])
        builder.clause([-differs, -one[cell], -other[image]])
    builder.clause(reasons)
