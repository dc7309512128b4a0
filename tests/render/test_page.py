"""The playable page in headless Chromium, driven by real mouse, touch and key input."""

import datetime
import os
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright
from programs import require

from calsynth import InputError, load_puzzle, load_set, playable_page, solve
from calsynth.model.puzzle_files import parse_puzzle
from calsynth.model.tilings import read_tiling
from calsynth.render.outlines import Figure
from calsynth.render.svg import CELL

expect.set_options(timeout=60_000)  # Only a failure waits so long.

QUIET = "gpu quic background-networking component-update sync"
SHOP = load_puzzle()
PHONE, DESKTOP = {"width": 390, "height": 740}, {"width": 1200, "height": 760}
ON_SCREEN = """(drawing, points) => points.map(([x, y]) => {
    const seen = new DOMPoint(x, y).matrixTransform(drawing.getScreenCTM());
    return [seen.x, seen.y];
})"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            tmp_path_factory.mktemp("profile"),
            executable_path=shutil.which(require("chromium")),
            args=["--no-first-run", *(f"--disable-{feature}" for feature in QUIET.split())],
            chromium_sandbox=os.geteuid() != 0,
            has_touch=True,
            reduced_motion="reduce",
        )
        context.clock.set_fixed_time(datetime.datetime(2027, 3, 14, 15))
        yield context
        context.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page, which must raise no error and ask for nothing but itself."""
    page, trouble, path = browser.pages[0], [], tmp_path / "page.html"
    listeners = {
        "pageerror": lambda error: trouble.append(error),
        "console": lambda message: trouble.append(message.text),
        "request": lambda request: request.url.startswith(path.as_uri()) or trouble.append(request.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)

    def open_page(html=None, address="", size=DESKTOP):
        if html:
            path.write_text(html, "utf-8")
        page.set_viewport_size(size)
        page.goto(path.as_uri() + address)
        return page

    yield open_page
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not trouble


class Player:
    """Sees only where cells are drawn on the screen."""

    def __init__(self, page, puzzle):
        self.page, self.puzzle, self.used = page, puzzle, set()

    def seen(self, selector, cells):
        centres = Figure(self.puzzle.grid, cells).centres.values()
        points = self.page.eval_on_selector(selector, ON_SCREEN, [[c.real * CELL, c.imag * CELL] for c in centres])
        return sorted((complex(*point) for point in points), key=lambda point: (round(point.imag), point.real))

    def piece(self, index):
        return self.seen(f"#piece-{index} .body", self.puzzle.pieces[index].cells)

    def board(self, cells):
        return self.seen("#board", cells)

    def act(self, action):
        self.used.add(action)
        self.page.keyboard.press(action[0])

    def tap(self, point):
        self.page.mouse.click(point.real, point.imag)

    def drag(self, start, end):
        self.page.mouse.move(start.real, start.imag)
        self.page.mouse.down()
        self.page.mouse.move(end.real, end.imag, steps=2)
        self.page.mouse.up()

    def place(self, index, cells):
        goal, sides = self.board(cells), Figure(self.puzzle.grid, cells).sides
        self.tap(self.piece(index)[0])
        for action in ["rotate"] * (sides - 1) + ["flip"] + ["rotate"] * (sides - 1):
            if alike(self.piece(index), goal):
                break
            self.act(action)
        self.drag(self.piece(index)[0], goal[0] + 9 - 7j)
        assert self.piece(index) == pytest.approx(goal, abs=1), "the piece snaps"

    def solve(self, target):
        tiling = solve(self.puzzle, self.puzzle.pieces, target)[0]
        for index, cells in enumerate(read_tiling(self.puzzle, tiling)):
            assert "Solved" not in self.page.text_content("#status")
            self.place(index, cells)


class Finger(Player):
    def act(self, action):
        self.used.add(action)
        x, y = self.page.eval_on_selector(f"#{action}", "b => (r => [r.x, r.y])(b.getBoundingClientRect())")
        self.tap(complex(x + 20, y + 20))

    def tap(self, point):
        self.page.touchscreen.tap(point.real, point.imag)

    def drag(self, start, end):
        session = self.page.context.new_cdp_session(self.page)
        for kind, points in ("Start", [start]), ("Move", [(start + end) / 2]), ("Move", [end]), ("End", []):
            touches = [{"x": point.real, "y": point.imag} for point in points]
            session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
        session.detach()


def alike(first, second):
    """The same figure but for position and scale."""
    one, other = ([(point - points[0]) / abs(points[-1] - points[0]) for point in points] for points in (first, second))
    return one == pytest.approx(other, abs=0.02)


def lit(page):
    return " ".join(page.locator(".cell.lit text").all_text_contents())


@pytest.mark.parametrize(
    ("puzzle", "hand", "size"),
    [(SHOP, Player, DESKTOP), (load_puzzle("hex43-v1"), Finger, PHONE)],
    ids=["mouse", "touch"],
)
def test_a_date_is_solved_by_dragging_rotating_and_flipping(visit, puzzle, hand, size):
    page = visit(playable_page({"set": puzzle}), "#date=Oct+6", size)
    player = hand(page, puzzle)
    player.solve("Oct 6")
    assert player.used == {"rotate", "flip"}
    expect(page.locator("#status")).to_have_text("Solved Oct 6 in 0:00, with no hints!")
    assert page.evaluate("document.documentElement.scrollWidth") == size["width"]


def test_a_piece_cannot_cover_the_date_or_another_piece(visit):
    page = visit(playable_page({"set": SHOP}), "#date=Jan+1")
    player = Player(page, SHOP)
    for index, cell, placed in (0, (0, 0), 0), (0, (3, 1), 1), (3, (4, 3), 1), (3, (4, 4), 2):
        player.drag(player.piece(index)[0], player.board([cell])[0])
        expect(page.locator(".placed")).to_have_count(placed)
    page.select_option("[aria-label=day]", "9")
    expect(page.locator(".placed")).to_have_id("piece-3")


def test_a_held_piece_turns_about_the_pointer_and_shows_where_it_would_land(visit):
    page = visit(playable_page({"set": SHOP}), "#date=Jan+1")
    player = Player(page, SHOP)
    start, end = player.piece(0)[0], player.board([(3, 3)])[0]
    page.mouse.move(start.real, start.imag)
    page.mouse.down()
    page.mouse.move(end.real, end.imag)
    page.keyboard.press("r")
    expect(page.locator("#ghost .body")).to_have_count(1)
    page.mouse.up()
    upright = [(row, column) for row in (3, 4, 5) for column in (2, 3)]
    assert player.piece(0) == pytest.approx(player.board(upright), abs=1)


def test_hints_undo_a_dead_end_and_then_finish(visit):
    page = visit(playable_page({"set": SHOP}), "#date=Oct+6")
    player = Player(page, SHOP)
    player.drag(player.piece(0)[0], player.board([(0, 0)])[0])
    page.click("#hint")
    expect(page.locator("#status")).to_contain_text("dead end")
    for placed in range(1, 9):
        page.keyboard.press("h")
        expect(page.locator(".placed")).to_have_count(placed)
    expect(page.locator("#status")).to_contain_text("with 9 hints")
    covered = [point for index in range(8) for point in player.piece(index)]
    covered.sort(key=lambda point: (round(point.imag), point.real))
    assert covered == pytest.approx(player.board(SHOP.region("Oct 6")), abs=1)


def test_the_keyboard_alone_plays_and_one_sided_pieces_stay_so(visit):
    puzzle = replace(parse_puzzle("Jan * *\n* * *\nFeb - -"), flip=False, pieces=load_set("###/#.. ##"))
    page = visit(playable_page({"set": puzzle}), "#date=Feb")
    page.focus("#piece-0")
    before = Player(page, puzzle).piece(0)
    page.keyboard.press("f")
    assert Player(page, puzzle).piece(0) == before
    expect(page.locator("#flip")).to_be_hidden()
    for key in "ArrowUp", "Shift+Tab", "ArrowUp", "ArrowRight", "Delete":
        page.keyboard.press(key)
    expect(page.locator(".placed")).to_have_id("piece-0")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#status")).to_contain_text("Solved Feb")
    page.select_option("[aria-label=month]", "Jan")
    page.click("#clear")
    expect(page.locator(".placed")).to_have_count(0)


def test_today_is_the_default_and_choices_are_kept_in_the_address(visit):
    half_days = replace(load_puzzle("ampm"), pieces=(*SHOP.pieces, *load_set("#")))
    sets = {"middling": SHOP, "tough": load_puzzle("weekday"), "gentle": half_days}
    page = visit(playable_page(sets, {"middling": 20, "tough": 30, "gentle": 10}), "#set=99&date=nonsense")
    assert [text.split(" ·")[0] for text in page.locator("#set option").all_text_contents()] == [
        "Easiest: gentle",
        "Hardest: tough",
        "middling",
    ]
    assert lit(page) == "Mar PM 14"
    page.select_option("#set", index=1)
    assert lit(page) == "Mar 14 Sun"
    page.select_option("[aria-label=month]", "Jul")
    assert page.url.endswith("#set=2&date=Jul+14+Sun")
    page.reload()
    assert lit(page) == "Jul 14 Sun"
    page.click("#today")
    assert lit(page) == "Mar 14 Sun"


def test_labels_stay_text(visit, calsynth, hostile):
    assert calsynth("play", "hostile.toml", "--puzzle", "hostile.toml", "-o", "page.html").returncode == 0
    page = visit()
    assert page.title().endswith(hostile.name)
    assert page.locator("#board text").all_text_contents() == ['<b>&"', "=1+1", "</script>", "<!--"]
    page.click("#hint")
    expect(page.locator("#status")).to_have_text('These pieces cannot solve <b>&" </script>.')
    page.select_option("#date select >> nth=1", "<!--")
    page.reload()
    assert lit(page) == '<b>&" <!--'
    assert page.locator("b, i").count() == 0


def test_what_cannot_be_played_is_refused():
    cubes = parse_puzzle('grid = "cube"\nboard = "* *\\n//\\n* *"\npieces = ["##", "##"]')
    for sets, cause in (
        ({}, "no set"),
        ({"a": cubes}, "cube"),
        ({"a": replace(SHOP, pieces=SHOP.pieces[1:])}, "35 cells"),
    ):
        with pytest.raises(InputError, match=cause):
            playable_page(sets)
