"""From a puzzle to the files that make it, at true size."""

from dataclasses import replace
from pathlib import Path

from calsynth.model.errors import InputError
from calsynth.model.files import FilePath, replacing
from calsynth.model.puzzles import Puzzle
from calsynth.render.cutting.formats import sheet_dxf, sheet_stl, sheet_svg
from calsynth.render.cutting.parts import Measures, puzzle_parts
from calsynth.render.cutting.sheets import Sheet, bed_sheets, one_sheet
from calsynth.render.fonts import font_file, require_libraries

_LIBRARIES = {".svg": (), ".dxf": ("ezdxf",), ".stl": ("manifold3d", "trimesh")}
_THICKNESS_RANGE_MM = 0.5, 100
_LONGEST_BED_MM = 100_000


def draw_cut_sheet(puzzle: Puzzle, cell_mm: float = 20, clearance_mm: float = 0.2) -> str:
    """SVG in millimetres of a base with the labels, a frame to glue on it, and the puzzle's pieces.

    `cell_mm` is the distance between neighbouring cells, and `clearance_mm` the gap around each piece in play.
    """
    sheet = one_sheet(puzzle_parts(puzzle, Measures(cell_mm, clearance_mm)))
    return sheet_svg(sheet, cell_mm, f"Cut sheet for {puzzle.name}", None)


def save_cut_files(
    puzzle: Puzzle,
    path: FilePath,
    cell_mm: float = 20,
    clearance_mm: float = 0.2,
    *,
    kerf_mm: float = 0,
    corner_mm: float = 0,
    bed_mm: tuple[float, float] | None = None,
    thickness_mm: float = 4,
    outline_labels: bool = False,
    font: FilePath | None = None,
) -> list[Path]:
    """Writes SVG, DXF or STL by the path's ending, and returns the files: `cut-1.dxf` and so on for several beds.

    `kerf_mm` is the width that the beam burns away, and `corner_mm` the radius of the pieces' corners. Only STL has a
    thickness. Labels are outlines, except in SVG without `outline_labels` or a `font`.
    """
    path, measures = Path(path), Measures(cell_mm, clearance_mm, kerf_mm, corner_mm)
    ending = path.suffix.lower() or ".svg"
    _check(path, ending, measures, bed_mm, thickness_mm)
    parts, face = puzzle_parts(puzzle, measures), None
    if ending != ".svg" or outline_labels or font:
        require_libraries(f"{ending[1:].upper()} with labels as outlines", "matplotlib", *_LIBRARIES[ending])
        face = font_file(font, puzzle.labels.values())
    if ending == ".stl":
        base, frame, *pieces = parts
        parts = [replace(frame, name="tray", labels=base.labels), *pieces]

    def content(sheet: Sheet) -> bytes:
        if face and ending == ".dxf":
            return sheet_dxf(sheet, cell_mm, face)
        if face and ending == ".stl":
            return sheet_stl(sheet, cell_mm, thickness_mm, face)
        return sheet_svg(sheet, cell_mm, f"Cut sheet for {puzzle.name}", face).encode()

    contents = list(map(content, bed_sheets(parts, bed_mm, cell_mm) if bed_mm else [one_sheet(parts)]))
    if contents[1:] and not path.suffix:
        raise InputError(f"the parts take {len(contents)} beds, so name a file with an ending, such as cut.svg")
    paths = [path.with_stem(f"{path.stem}-{n}") for n in range(1, len(contents) + 1)] if contents[1:] else [path]
    for file, data in zip(paths, contents, strict=True):
        with replacing(file) as scratch:
            scratch.write_bytes(data)
    return paths


def _check(path: Path, ending: str, measures: Measures, bed_mm: tuple[float, float] | None, thickness: float) -> None:
    least, most = _THICKNESS_RANGE_MM
    if ending not in _LIBRARIES:
        raise InputError(f"{path} should end in .svg, .dxf or .stl")
    if bed_mm and not all(0 < side <= _LONGEST_BED_MM for side in bed_mm):
        raise InputError(f"a bed's sides must be above 0 and at most {_LONGEST_BED_MM:,} mm")
    if not least <= thickness <= most:
        raise InputError(f"the thickness must be {least} to {most} mm, not {thickness:g}")
    if ending == ".stl" and measures.kerf:
        raise InputError("a printer has no kerf; to loosen or tighten the fit, change the clearance")
    if ending == ".stl" and not measures.clearance:
        raise InputError("printed pieces need a clearance above 0")
