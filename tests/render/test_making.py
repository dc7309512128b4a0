"""Cut files and booklets, read back without the libraries that wrote them, and measured with Shapely."""

import cmath
import datetime
import itertools
import math
import re
import sys
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import networkx
import numpy
import pytest
from pypdf import PdfReader
from shapely import MultiPolygon, Polygon, affinity, box, unary_union

from calsynth import InputError, draw_cut_sheet, load_puzzle, save_booklet, save_cut_files
from calsynth.model.puzzle_files import parse_puzzle

SHOP, HEX = load_puzzle(), load_puzzle("hex43-v1")
RING = parse_puzzle('board = "* * * *\\n* - * *\\n* * * *"\npieces = ["###/#.#/###", "###"]')
CORNER = parse_puzzle('flip = false\nboard = "Jan * *\\n* * *\\n* * *"\npieces = ["#./#./##", "#./#./##"]')


def arc_polygon(vertices):
    """From (point, bulge) pairs, as DXF defines them."""
    points = []
    for (start, bulge), (end, _) in zip(vertices, vertices[1:] + vertices[:1], strict=True):
        points.append(start)
        if bulge:
            centre = (start + end) / 2 + 1j * (end - start) * (1 - bulge**2) / (4 * bulge)
            points += [centre + (start - centre) * cmath.rect(1, 4 * math.atan(bulge) * n / 90) for n in range(1, 90)]
    return Polygon([(point.real, point.imag) for point in points])


def read_dxf(path):
    """The polygons of each layer, in order. A DXF file is pairs of lines: a code and a value."""
    lines = [line.strip() for line in path.read_text().splitlines()]
    assert lines[lines.index("$INSUNITS") + 2] == "4", "millimetres"
    first = lines.index("ENTITIES") + 1
    body, entities, layers = lines[first : lines.index("ENDSEC", first) - 1], [], {"cut": [], "labels": []}
    for code, value in zip(map(int, body[::2]), body[1::2], strict=True):
        if code == 0:
            entities.append(entity := {"vertices": []})
        entity[code] = value
        if code == 20:
            entity["vertices"].append([complex(float(entity[10]), float(value)), 0])
        if code == 42:
            entity["vertices"][-1][1] = float(value)
    for entity in entities:
        assert entity[0] == "LWPOLYLINE" and int(entity[70]) & 1, "closed"
        layers[entity[8]].append(arc_polygon(entity["vertices"]))
    return layers


def read_svg(text):
    """The polygons of the cut layer, in millimetres and with y up."""
    root = ElementTree.fromstring(text)
    _, _, width, height = map(float, root.get("viewBox").split())
    mm, polygons = float(root.get("width").removesuffix("mm")) / width, []
    for loop in re.findall("[^Z]+", "".join(path.get("d") for path in root.find("*[@id='cut']"))):
        vertices = []
        for command, numbers in re.findall("([MLA])([^MLA]+)", loop):
            *arc, x, y = map(float, numbers.split())
            point = complex(x, height - y) * mm
            if command == "A":
                half = math.asin(abs(point - vertices[-1][0]) / (2 * arc[0] * mm))
                vertices[-1][1] = math.tan(half / 2) * (-1 if arc[4] else 1)
            vertices.append([point, 0])
        polygons.append(arc_polygon(vertices))
    return polygons


def read_stl(path):
    """Each body as an array of triangles. Watertight: every edge is used once in each direction."""
    triangles = numpy.frombuffer(path.read_bytes(), "3f4, (3,3)f4, u2", offset=84)["f1"]
    corners = numpy.unique(triangles.reshape(-1, 3), axis=0, return_inverse=True)[1].reshape(-1, 3)
    edges = Counter(edge for a, b, c in corners.tolist() for edge in ((a, b), (b, c), (c, a)))
    assert all(count == 1 == edges[b, a] and a != b for (a, b), count in edges.items())
    bodies = networkx.connected_components(networkx.Graph(list(edges)))
    return [triangles[numpy.isin(corners[:, 0], list(body))].astype(float) for body in bodies]


def size(shape):
    left, bottom, right, top = shape.bounds
    return right - left, top - bottom


def moved_to(shape, x, y):
    return affinity.translate(shape, x - shape.bounds[0], y - shape.bounds[1])


@pytest.mark.parametrize(("kerf", "corner"), [(0, 0), (0.2, 3), (0.6, 0.5)])
def test_the_gap_is_the_clearance_along_sides_and_around_corners(tmp_path, kerf, corner):
    (path,) = save_cut_files(CORNER, tmp_path / "cut.dxf", 15, 0.4, kerf_mm=kerf, corner_mm=corner)
    _, window, _, ell, _ = read_dxf(path)["cut"]
    window, ell = window.buffer(kerf / 2, join_style="mitre"), ell.buffer(-kerf / 2, join_style="mitre")
    assert size(window) + size(ell) == pytest.approx((45.4, 45.4, 29.6, 44.6), abs=1e-3)
    # One L stands in the window's corner, and another nestles in its bend.
    window, ell = moved_to(window, -0.2, -0.2), moved_to(ell, 0.2, 0.2)
    other = affinity.translate(ell, 15, 15)
    assert ell.covers(box(5, 5, 25, 10)) and ell.covers(box(5, 5, 10, 40)), "not mirrored"
    assert [ell.distance(other), ell.distance(window.exterior)] == pytest.approx([0.4, 0.4], abs=1e-3)
    if corner:
        bend, edge = ell.exterior.intersection(box(10, 10, 20, 20)), ell.exterior.intersection(box(0, 0, 5, 5))
        assert other.buffer(0.402).covers(bend) and window.exterior.buffer(0.402).covers(edge)


@pytest.mark.parametrize("puzzle", [SHOP, HEX, RING], ids=["square", "hex", "holes"])
def test_svg_and_dxf_agree_and_cut_inner_paths_first(tmp_path, puzzle):
    options = {"kerf_mm": 0.1, "corner_mm": 2}
    layers = read_dxf(save_cut_files(puzzle, tmp_path / "cut.DXF", **options)[0])
    drawn = read_svg(save_cut_files(puzzle, tmp_path / "cut.svg", **options)[0].read_text("utf-8"))
    for one, other in zip(layers["cut"], drawn, strict=True):
        assert one.is_valid and one.exterior.hausdorff_distance(other.exterior) < 0.02
    for paths in drawn, read_svg(draw_cut_sheet(puzzle)):
        assert all(later.contains(first) or later.disjoint(first) for first, later in itertools.combinations(paths, 2))
    assert len(layers["labels"]) >= len(puzzle.labels) and all(map(drawn[0].contains, layers["labels"]))


def test_labels_lie_on_their_cells_and_read_the_right_way(tmp_path):
    puzzle = parse_puzzle('board = "L * *\\n* * *"\npieces = [".##/###"]\n[groups]\nletter = ["L"]')
    layers = read_dxf(save_cut_files(puzzle, tmp_path / "cut.dxf")[0])
    (letter,), (left, _, _, top) = layers["labels"], layers["cut"][0].bounds
    middle = letter.envelope.centroid
    assert (middle.x - left, top - middle.y) == pytest.approx((20, 20), abs=0.3)
    assert letter.centroid.x < middle.x and letter.centroid.y < middle.y
    assert "<text" not in save_cut_files(puzzle, tmp_path / "a.svg", outline_labels=True)[0].read_text()


def test_parts_are_shared_among_beds(calsynth, tmp_path):
    files = calsynth("draw", "cut", "--bed", "170 x 250mm", "--kerf", "0.2", "-o", "cut.dxf", "--json").json["files"]
    assert files == ["cut-1.dxf", "cut-2.dxf", "cut-3.dxf"][: len(files)] and not (tmp_path / "cut.dxf").exists()
    areas = []
    for paths in (read_dxf(tmp_path / file)["cut"] for file in files):
        assert box(0, 0, 170, 250).contains(unary_union(paths))
        assert all(a.exterior.distance(b.exterior) > 3 for a, b in itertools.combinations(paths, 2))
        areas += [round(path.area / 400) for path in paths]
    assert sorted(areas) == [5] * 7 + [6, 43, 64, 64]


@pytest.mark.parametrize(("puzzle", "corner"), [(SHOP, 2), (HEX.translated("ru"), 0), (RING, 1)])
def test_each_printed_body_is_watertight_and_to_size(tmp_path, puzzle, corner):
    bodies = read_stl(save_cut_files(puzzle, tmp_path / "cut.stl", corner_mm=corner, thickness_mm=5)[0])
    *pieces, tray = sorted(bodies, key=lambda body: body[..., 2].max())
    cell = 400 * (math.sqrt(3) / 2 if puzzle.grid.name == "hex" else 1)
    volumes = sorted(numpy.linalg.det(body).sum() / 6 / (5 * cell) for body in pieces)
    assert volumes == pytest.approx(sorted(piece.size for piece in puzzle.pieces), rel=0.02)
    assert set(tray[..., 2].round(3).flat) == {0, 2, 7} | ({1.4} if puzzle.labels else set())
    floor = MultiPolygon([Polygon(face[:, :2]) for face in tray if 1 < face[:, 2].min() <= face[:, 2].max() < 3])
    assert floor.area / cell == pytest.approx(len(puzzle.cells), rel=0.02)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.svg", {"cell_mm": float("nan")}, "cell must measure"),
        ("a.svg", {"clearance_mm": -1}, "clearance must be"),
        ("a.dxf", {"kerf_mm": 3}, "kerf must be 0 to 2 mm"),
        ("a.dxf", {"corner_mm": 7}, "radius must be"),
        ("a.dxf", {"bed_mm": (300, 150)}, "base needs a bed of 164×164 mm"),
        ("a.dxf", {"font": __file__}, "as a font"),
        ("a.stl", {"kerf_mm": 0.1}, "no kerf"),
        ("a.stl", {"clearance_mm": 0}, "above 0"),
        ("a", {"bed_mm": (170, 170)}, "beds, so name a file"),
        ("a.json", {}, "should end in"),
    ],
)
def test_what_cannot_be_made_is_refused(tmp_path, name, options, cause):
    with pytest.raises(InputError, match=cause):
        save_cut_files(SHOP, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("language", "cause"), [("ja", "lacks the 月"), ("he", "right to left")])
def test_labels_that_would_come_out_wrong_are_refused(tmp_path, language, cause):
    for save, name in (save_cut_files, "a.dxf"), (save_booklet, "a.pdf"):
        with pytest.raises(InputError, match=cause):
            save(SHOP.translated(language), tmp_path / name)


def test_without_the_extra_only_plain_svg_is_written(tmp_path, monkeypatch):
    for module in "matplotlib", "ezdxf", "manifold3d", "reportlab":
        monkeypatch.setitem(sys.modules, module, None)
    for save, name in (save_cut_files, "a.dxf"), (save_cut_files, "a.stl"), (save_booklet, "a.pdf"):
        with pytest.raises(InputError, match=r"pip install 'calsynth\[make\]'"):
            save(SHOP, tmp_path / name)
    assert save_cut_files(SHOP, tmp_path / "a.svg", kerf_mm=0.1, corner_mm=1) == list(tmp_path.iterdir())


def page_lines(path):
    return [page.extract_text().splitlines() for page in PdfReader(path).pages]


def test_the_booklet_has_every_date_a_month_to_a_page(calsynth, tmp_path):
    assert calsynth("draw", "booklet", "-o", "year.pdf", "--json").json == {"file": "year.pdf", "unsolved": []}
    days = [datetime.date(2028, 1, 1) + datetime.timedelta(n) for n in range(366)]
    months = [list(month) for _, month in itertools.groupby(days, lambda day: day.month)]
    for month, lines in zip(months, page_lines(tmp_path / "year.pdf"), strict=True):
        # Each date is the caption, and then the only labels that its tiling leaves open.
        words = [word for day in month for word in (f"{day:%b}", str(day.day)) * 2]
        assert lines[0] == f"{month[0]:%B}" and " ".join(lines[2:]).split() == words
    assert list(PdfReader(tmp_path / "year.pdf").pages[0].mediabox) == pytest.approx([0, 0, 595.3, 841.9], abs=0.1)


def test_hints_on_letter_paper_in_the_puzzles_language(tmp_path):
    one_sided = replace(SHOP, flip=False).translated("de")
    unsolved = save_booklet(one_sided, tmp_path / "a.pdf", ["Mär 14", "Okt 6"], hint=1, paper="Letter", title="<b>$x$")
    march, october = page_lines(tmp_path / "a.pdf")
    assert (march[:2], len(" ".join(march[2:]).split())) == (["März", "<b>$x$ · Tipps · 1"], 2 + 43 - 6)
    assert unsolved == ("Okt 6",) and october[-1] == "Keine Lösung"
    assert list(PdfReader(tmp_path / "a.pdf").pages[0].mediabox) == [0, 0, 612, 792]


@pytest.mark.parametrize(
    "board",
    [
        'open = 2\nboard = "###/###/###"\npieces = ["##", "##", "##", "#"]',
        'grid = "cube"\nboard = "Mon *\\n//\\n* Tue"\npieces = ["##//#."]',
        'board = "1 * 1\\n* 2 *"\npieces = ["###/#..", "#"]\n[groups]\nface = [1, 1, 2]',
    ],
)
def test_booklets_of_boards_without_months(tmp_path, board):
    puzzle = parse_puzzle(board)
    save_booklet(puzzle, tmp_path / "a.pdf")
    (lines,) = page_lines(tmp_path / "a.pdf")
    assert set(puzzle.targets) <= set(lines)


def test_a_board_with_weekdays_gets_the_days_of_this_year(tmp_path):
    save_booklet(load_puzzle("weekday"), tmp_path / "a.pdf")
    pages, year = PdfReader(tmp_path / "a.pdf").pages, datetime.date.today().year
    captions = re.findall(r"Dec \d+ \w+", pages[-1].extract_text())
    assert (len(pages), len(set(captions))) == (12, 31) and f"Dec 24 {datetime.date(year, 12, 24):%a}" in captions
