"""A sheet for a laser cutter or a printer, at true size."""

from xml.etree.ElementTree import Element

from calsynth.model.errors import InputError
from calsynth.model.puzzles import Puzzle
from calsynth.model.tilings import LETTERS
from calsynth.render import svg
from calsynth.render.outlines import Figure, area, shelve
from calsynth.render.parts import LABEL_ROOM, LABEL_SIZE

_CELL_RANGE_MM = 2, 500
_GREATEST_CLEARANCE = 0.25
_HAIRLINE_MM = 0.1
_FRAME_WIDTH = 0.5
_GAP = 0.2


def draw_cut_sheet(puzzle: Puzzle, cell_mm: float = 20, clearance_mm: float = 0.2) -> str:
    """SVG in millimetres of a base with the labels, a frame to glue on it, and the puzzle's pieces.

    `cell_mm` is the distance between neighbouring cells, and `clearance_mm` the gap around each piece in play.
    """
    _check(puzzle, cell_mm, clearance_mm)
    board, inset = Figure(puzzle.grid, puzzle.cells), clearance_mm / cell_mm / 2
    plate = svg.padded(board.box, _FRAME_WIDTH)
    figures = [Figure(puzzle.grid, piece.cells) for piece in puzzle.pieces]
    boxes = [plate, plate, *(figure.box for figure in figures)]
    (base_at, frame_at, *pieces_at), sheet = shelve(boxes, 2 * plate.width + _GAP, _GAP)

    def outline(name: str, figure: Figure, shift: complex, inset: float) -> Element:
        loops = sorted(figure.outline(inset), key=lambda loop: abs(area(loop)))
        return svg.path([[corner + shift for corner in loop] for loop in loops], id=name)

    # A part drops out once its outline is cut, so whatever lies inside a path comes before it.
    cuts = [
        svg.rectangle(plate._replace(corner=plate.corner + base_at), _FRAME_WIDTH / 2, id="base"),
        outline("window", board, frame_at, -inset),
        svg.rectangle(plate._replace(corner=plate.corner + frame_at), _FRAME_WIDTH / 2, id="frame"),
    ]
    cuts += [outline(f"piece-{n}", f, at, inset) for n, f, at in zip(LETTERS, figures, pieces_at, strict=False)]
    labels = [
        svg.text(label, board.centres[cell] + base_at, LABEL_SIZE, LABEL_ROOM) for cell, label in puzzle.labels.items()
    ]
    sheet = svg.padded(sheet, _GAP)
    return svg.document(
        f"Cut sheet for {puzzle.name}",
        sheet,
        _layer("labels", labels, fill="#000000", font_weight=600),
        _layer("cut", cuts, fill="none", stroke="#ff0000", stroke_width=svg.length(_HAIRLINE_MM / cell_mm)),
        width=f"{sheet.width * cell_mm:g}mm",
        height=f"{sheet.height * cell_mm:g}mm",
        **{"xmlns:inkscape": "http://www.inkscape.org/namespaces/inkscape"},
    )


def _layer(name: str, children: list[Element], **style: object) -> Element:
    return svg.element("g", *children, id=name, **{"inkscape:groupmode": "layer", "inkscape:label": name}, **style)


def _check(puzzle: Puzzle, cell_mm: float, clearance_mm: float) -> None:
    least, most = _CELL_RANGE_MM
    if puzzle.grid.dimension > 2:
        raise InputError("pieces on a cube grid cannot be cut from a sheet")
    if not least <= cell_mm <= most:
        raise InputError(f"a cell must measure {least} to {most} mm, not {cell_mm:g}")
    if not 0 <= clearance_mm <= _GREATEST_CLEARANCE * cell_mm:
        raise InputError(f"the clearance must be 0 to {_GREATEST_CLEARANCE * cell_mm:g} mm, not {clearance_mm:g}")
    puzzle.check_area(puzzle.pieces)
