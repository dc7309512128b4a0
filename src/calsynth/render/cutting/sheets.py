"""Lays parts out on sheets."""

from collections.abc import Sequence
from typing import NamedTuple

from calsynth.model.errors import InputError
from calsynth.render import svg
from calsynth.render.cutting.parts import Part
from calsynth.render.outlines import Box, shelve

_GAP = 0.2


class Sheet(NamedTuple):
    """Its box has a corner at the origin."""

    box: Box
    parts: list[Part]


def one_sheet(parts: Sequence[Part]) -> Sheet:
    """As wide as the base and the frame side by side."""
    shifts, box = shelve([part.box for part in parts], 2 * parts[0].box.width + _GAP, _GAP)
    moved = [part.moved(shift + complex(_GAP, _GAP)) for part, shift in zip(parts, shifts, strict=True)]
    return Sheet(svg.padded(box, _GAP)._replace(corner=0j), moved)


def bed_sheets(parts: Sequence[Part], bed_mm: tuple[float, float], cell_mm: float) -> list[Sheet]:
    """Guillotine packing: each part, largest first, takes a corner of the smallest free rectangle that holds it."""
    bed = Box(0j, bed_mm[0] / cell_mm, bed_mm[1] / cell_mm)
    sheets: list[Sheet] = []
    free: list[tuple[Sheet, Box]] = []
    for part in sorted(parts, key=lambda part: -part.box.width * part.box.height):
        poses = [part, part.moved(0, turned=True)]
        if not any(_holds(bed, pose) for pose in poses):
            size = "×".join(f"{(length + _GAP) * cell_mm:.4g}" for length in part.box[1:])
            raise InputError(f"the {part.name} needs a bed of {size} mm; choose a smaller cell size")
        if not any(_holds(room, pose) for _, room in free for pose in poses):
            sheets.append(Sheet(bed, []))
            free.append((sheets[-1], bed))
        fitting = [(index, pose) for index, (_, room) in enumerate(free) for pose in poses if _holds(room, pose)]
        index, pose = min(fitting, key=lambda fit: free[fit[0]][1].width * free[fit[0]][1].height)
        (sheet, room), (corner, width, height) = free.pop(index), svg.padded(pose.box, _GAP / 2)
        sheet.parts.append(pose.moved(room.corner - corner))
        tall = room.width - width > room.height - height
        free.append((sheet, Box(room.corner + width, room.width - width, room.height if tall else height)))
        free.append((sheet, Box(room.corner + height * 1j, width if tall else room.width, room.height - height)))
    return sheets


def _holds(room: Box, part: Part) -> bool:
    return part.box.width + _GAP <= room.width + 1e-9 and part.box.height + _GAP <= room.height + 1e-9
