"""The playable page in headless Chromium, driven by real mouse, touch and key input."""

import datetime
import json
import os
import re
import shutil
from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe
from players import Finger, Player
from playwright.sync_api import expect, sync_playwright
from programs import require

from calsynth import InputError, load_puzzle, load_set, playable_page
from calsynth.model.puzzle_files import parse_puzzle

expect.set_options(timeout=30_000)  # Only a failure waits so long.

QUIET = "gpu quic background-networking component-update sync"
SHOP, REFUSING = load_puzzle(), load_puzzle("refusing")
ONE, THREE = playable_page({"a": SHOP}), playable_page({"a": SHOP, "b": REFUSING, "Hard": load_puzzle("weekday")})
SMALL = playable_page({"a": replace(parse_puzzle("Mar 14 15\n* * *"), pieces=load_set("### #"))})
PHONE, DESKTOP = {"width": 390, "height": 664}, {"width": 1000, "height": 640}
NOW = datetime.datetime(2027, 3, 14, 15)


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
        # The page's time is what `set_time` stores, and its storage can be blocked by the file's name.
        context.add_init_script(
            f"""{{
              const Real = Date, now = () => Real.parse(sessionStorage.now ?? "{NOW.isoformat()}");
              Date = class extends Real {{ constructor(time = now()) {{ super(time) }} static now = now }};
              if (location.pathname.endsWith("blocked.html"))
                Object.defineProperty(window, "localStorage", {{ get() {{ throw new DOMException("blocked") }} }});
            }}"""
        )
        yield context
        context.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page, which must raise no error and ask for nothing but itself."""
    page, trouble = browser.pages[0], []
    listeners = {
        "pageerror": lambda error: trouble.append(error),
        "console": lambda message: trouble.append(message.text),
        "request": lambda request: request.url.startswith(tmp_path.as_uri()) or trouble.append(request.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)

    def open_page(html=None, address="", size=DESKTOP, name="page.html"):
        if html:
            (tmp_path / name).write_text(html, "utf-8")
        page.set_viewport_size(size)
        page.goto((tmp_path / name).as_uri() + address)
        return page

    yield open_page
    open_page("<link rel=icon href=data:,>", size=page.viewport_size, name="away.html")
    page.evaluate("localStorage.clear(), sessionStorage.clear()")
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not trouble


def set_time(page, **later):
    page.evaluate("now => sessionStorage.now = now", (NOW + datetime.timedelta(**later)).isoformat())


def lit(page):
    return " ".join(page.locator(".cell.lit text").all_text_contents())


def placed(page, count):
    expect(page.locator(".placed")).to_have_count(count)


def says(page, words, where="#status"):
    expect(page.locator(where)).to_contain_text(words)


def take_hints(page, counts):
    for count in counts:
        page.keyboard.press("h")
        placed(page, count)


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
    says(page, "Solved Oct 6 in 0:00, with no hints!")
    assert page.evaluate("document.documentElement.scrollWidth") == size["width"]


def test_a_piece_that_does_not_fit_says_why_and_where(visit):
    page = visit(ONE, "#date=Jan+1")
    player = Player(page, SHOP)
    player.put(0, (3, 1))
    for cell, reason, marks in ((0, 0), "covers the date", 1), ((4, 3), "another piece", 1), ((3, 5), "edge", 1):
        player.put(3, cell)
        says(page, reason)
        expect(page.locator(".clash.on")).to_have_count(marks)
    player.tap(player.board([(6, 6)])[0])
    expect(page.locator(".loose")).to_have_count(0)
    player.put(3, (4, 4))
    placed(page, 2)


def test_a_held_piece_turns_about_the_pointer_and_shows_where_it_would_land(visit):
    page = visit(ONE, "#date=Jan+1")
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


def test_the_game_outlasts_a_reload_another_set_and_clear(visit):
    page = visit(THREE)
    player = Player(page, SHOP)
    player.put(0, (2, 0))
    player.put(3, (4, 4))
    before = player.piece(0) + player.piece(3)
    page.reload()
    assert player.piece(0) + player.piece(3) == pytest.approx(before, abs=1)
    page.select_option("#set", index=1)
    placed(page, 0)
    page.select_option("#set", index=0)
    for button, count in ("clear", 0), ("undo", 2), ("undo", 1), ("redo", 2):
        page.click(f"#{button}")
        placed(page, count)
    page.focus("#set")
    page.keyboard.press("h")
    says(page, re.compile("dead end|5 pieces to go"))
    expect(page.locator("#set")).to_have_value("0")
    page.keyboard.press("Control+z")
    assert player.piece(0) + player.piece(3) == pytest.approx(before, abs=1)


def test_a_win_counts_its_hints_and_time_despite_today_and_a_reload(visit):
    page = visit(ONE)
    take_hints(page, [1, 2])
    set_time(page, seconds=4)
    says(page, "0:04", "#clock")
    page.click("#today")
    page.reload()
    set_time(page, seconds=7)
    take_hints(page, range(3, 9))
    says(page, "Solved Mar 14 in 0:07, with 8 hints!")


def test_a_hint_takes_back_only_the_wrong_piece_though_it_came_first(visit):
    page = visit(ONE, "#date=Oct+6")
    player = Player(page, SHOP)
    solution, wrong = player.solution("Oct 6"), [(row, column) for row in (0, 1) for column in (0, 1, 2)]
    right = [index for index in range(1, 8) if not set(solution[index]) & set(wrong)][:3]
    player.place(0, wrong)
    for index in right:
        player.place(index, solution[index])
    page.click("#hint")
    says(page, "dead end, so 1 piece went back")
    take_hints(page, [4])
    for index in right:
        assert player.piece(index) == pytest.approx(player.board(solution[index]), abs=1)


def test_a_date_without_a_solution_says_so_unasked(visit):
    page = visit(THREE, "#set=2&date=Feb+30")
    says(page, "No year has Feb 30, and these pieces cannot solve it.")
    page.select_option("#set", index=0)
    says(page, "No year has Feb 30, but you may try it.")


def test_an_address_opens_tomorrow_on_tomorrows_date(visit):
    page = visit(THREE)
    page.select_option("#set", index=1)
    page.select_option("[aria-label=Day]", label="20")
    assert page.url.endswith("#set=2&date=2027-03-20")
    page.click("#today")
    assert page.url.endswith("#set=2")
    set_time(page, days=1)
    expect(page.locator("[aria-label=Day] :checked")).to_have_text("15")
    set_time(page, days=2)
    page.reload()
    assert lit(page) == "Mar 16"


def test_a_mistyped_link_gets_a_message(visit):
    for address, cause in ("#date=Marc+3", "date “Marc 3”"), ("#set=9", "set “9”"), ("#dat=Mar+3", "“dat”"):
        page = visit(THREE, address)
        says(page, cause, "#notice:visible")
        assert lit(page) == "Mar 14"
    expect(visit(None, "#set=1&date=mar+3").locator("#notice")).to_be_hidden()


def test_the_weekday_follows_the_date(visit):
    page = visit(THREE, "#set=3")
    assert lit(page) == "Mar 14 Sun"
    page.select_option("[aria-label=Month]", label="Jul")
    assert lit(page) == "Jul 14 Wed"
    page.select_option("[aria-label=Weekday]", label="Fri")
    page.reload()
    assert lit(page) == "Jul 14 Fri"


def test_a_tap_straight_after_a_fling_counts(visit):
    page = visit(ONE, size=PHONE)
    finger = Finger(page, SHOP)
    finger.drag(finger.piece(0)[0], finger.board([(2, 0)])[0], then_tap=finger.button("undo"))
    expect(page.locator("#redo")).to_be_enabled()
    page.emulate_media(reduced_motion="no-preference")
    page.add_style_tag(content=".piece:not(.held) { transition-duration: 60s !important }")
    home = finger.piece(3)[0]
    finger.drag(home, 200 + 20j, then_tap=home)  # It has hardly begun to slide home.
    assert "rotate(0.25turn)" in page.get_attribute("#piece-3 > svg > g", "style")
    page.emulate_media(reduced_motion="reduce")


@pytest.mark.parametrize(("width", "height"), [(320, 568), (390, 664), (740, 360)])
def test_touch_targets_are_large_enough_and_on_the_screen(visit, width, height):
    page = visit(THREE, "#set=2", {"width": width, "height": height})
    measure = "all => all.map(one => one.getBoundingClientRect().toJSON())"
    for box in page.eval_on_selector_all("button:visible, select:visible", measure):
        assert round(min(box["width"], box["height"]), 2) >= 44
        assert min(box["left"], box["top"], width - box["right"], height - box["bottom"]) >= 0
    assert page.locator("#piece-12 .body").bounding_box()["width"] >= 24
    finger = Finger(page, REFUSING)
    finger.tap(finger.piece(12)[0] + 20 + 20j)
    finger.tap(finger.board([(3, 3)])[0])
    expect(page.locator(".placed")).to_have_id("piece-12")
    page.tap("#show-calendar")
    assert min(min(b["width"], b["height"]) for b in page.eval_on_selector_all("#calendar button", measure)) >= 44


def test_pieces_that_change_when_flipped_are_marked(visit):
    page = visit(ONE)
    marked = {str(piece) for n, piece in enumerate(SHOP.pieces) if page.locator(f"#piece-{n} .two-faced").is_visible()}
    assert marked == set(map(str, SHOP.pieces)) - {"###/###", "#.#/###", "###/#../#.."}
    page.focus("#piece-0")
    expect(page.locator("#flip")).to_be_disabled()
    page.keyboard.press("f")
    says(page, "no new shape")


def test_the_keys_are_shown_and_tab_follows_the_layout(visit):
    page = visit(ONE)
    says(page, "R", "#rotate kbd")
    page.keyboard.press("?")
    says(page, "Back to the tray", "#help:visible")
    page.keyboard.press("Escape")
    Player(page, SHOP).put(0, (2, 0))
    page.focus("[aria-label=Month]")
    stops = []
    for _ in range(4 + 8 + 6):
        page.keyboard.press("Tab")
        box = page.locator(":focus").bounding_box()
        stops.append((round(box["y"] + box["height"] / 2), box["x"]))
    on_board = stops.pop(4)
    assert stops == sorted(set(stops)) and on_board[1] < min(x for _, x in stops[4:11])


def test_the_keyboard_alone_plays_and_one_sided_pieces_stay_so(visit):
    puzzle = replace(parse_puzzle("Jan * *\n* * *\nFeb - -"), flip=False, pieces=load_set("###/#.. ##"))
    page = visit(playable_page({"set": puzzle}), "#date=Feb")
    page.focus("#piece-0")
    before = Player(page, puzzle).piece(0)
    page.keyboard.press("f")
    assert Player(page, puzzle).piece(0) == before
    expect(page.locator("#flip")).to_be_hidden()
    for key, count in ("ArrowUp", 1), ("ArrowRight", 0), ("Delete", 0), ("ArrowUp", 1), ("Tab", 1), ("ArrowUp", 2):
        page.keyboard.press(key)
        placed(page, count)
    says(page, "Solved Feb")


def test_sets_are_named_for_players_and_marked_only_if_all_were_measured(visit, calsynth, tmp_path):
    (tmp_path / "mine.txt").write_text(" ".join(map(str, SHOP.pieces)) + " #")
    (tmp_path / "yours.txt").write_text(" ".join(map(str, REFUSING.pieces)) + " #")
    assert calsynth("play", "ampm", "yours.txt", "--set", "mine.txt", "--no-rank", "-o", "page.html").returncode == 0
    page = visit()
    assert page.locator("#set option").all_text_contents() == ["Set 1 · 14 pieces", "Set 2 · 9 pieces"]
    assert lit(page) == "Mar PM 14"
    sets = dict.fromkeys("abc", SHOP)
    for measured, listed in ({"a": 3, "b": 2}, "b, a, c"), ({"a": 3, "b": 2, "c": 1}, "c · easiest, b, a · hardest"):
        options = visit(playable_page(sets, measured), name=f"{len(measured)}.html").locator("#set option")
        assert ", ".join(options.all_text_contents()).replace(" · 8 pieces", "") == listed


def test_two_days_make_a_streak_and_a_result_to_share(visit):
    page = visit(SMALL)
    for day in 0, 1:
        set_time(page, days=day)
        page.reload()
        take_hints(page, [1, 2])
    shared = "Calendar puzzle · Mar 15, 2027\n⏱️ 0:00  💡 2 hints  🔥 2 days in a row"
    page.evaluate("() => { navigator.share = undefined; navigator.clipboard.writeText = async (t) => window.sent = t }")
    page.click("#share")
    says(page, "Copied", "#share")
    assert page.evaluate("sent") == shared
    page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject(new Error()) }")
    page.click("#share")
    expect(page.locator("#notice-text")).to_have_js_property("textContent", shared)
    page.click("#show-calendar")
    assert page.locator("#days .solved").all_text_contents() == ["14", "15"]
    assert page.locator("#tally dd").all_text_contents() == ["2", "2", "2"]
    page.get_by_label("Sunday, March 14, 2027: solved on the day").click()
    says(page, "Solved Mar 14")


def test_blocked_storage_still_plays(visit):
    page = visit(SMALL, name="blocked.html")
    take_hints(page, [1, 2])
    says(page, "cannot be saved", "#notice:visible")
    says(page, "1", "#streak")


def test_damaged_storage_still_plays(visit):
    page = visit(SMALL)
    take_hints(page, [1])
    ((key, text),) = page.evaluate("Object.entries(localStorage)")
    assert json.loads(text)["format"] == 1
    visit(None, "#date=Mar+15").evaluate("([key, text]) => localStorage[key] = text", [key, text[:30]])
    page.click("#today")
    says(page, "damaged", "#notice:visible")
    take_hints(page, [1, 2])


def test_a_second_tab_keeps_up(visit, browser):
    page = visit(SMALL)
    other = browser.new_page()
    other.goto(page.url)
    take_hints(other, [1, 2])
    other.close()
    says(page, "with 2 hints")


@pytest.mark.parametrize(("theme", "size"), [("light", DESKTOP), ("dark", PHONE)])
def test_axe_finds_no_fault(visit, theme, size):
    def check():
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()

    page = visit(THREE, "#set=2&date=Feb+30&x", size)
    page.emulate_media(color_scheme=theme)
    says(page, "cannot solve")
    check()
    take_hints(visit(SMALL, size=size, name="small.html"), [1, 2])
    check()
    page.click("#show-calendar" if theme == "dark" else "#show-help")
    check()
    page.emulate_media(color_scheme="light")


def test_the_makers_words_stay_text(visit, calsynth, hostile):
    names = ["--name", "<b>$data{n}", "--name", "</script>"]
    result = calsynth("play", "hostile.toml", "./hostile.toml", "--title", hostile.name, *names, "-o", "page.html")
    assert result.returncode == 0
    page = visit()
    assert page.title() == page.text_content("h1") == hostile.name
    assert page.locator("#board text").all_text_contents() == ['<b>&"', "=1+1", "</script>", "<!--"]
    says(page, "<b>$data{n}", "#set")
    visit(None, "#date=<b>%26%22+</script>")
    says(page, 'These pieces cannot solve <b>&" </script>.')
    page.select_option("#date select >> nth=1", label="<!--")
    page.reload()
    assert lit(page) == '<b>&" <!--'
    assert page.locator("b, i").count() == 0


def test_the_page_speaks_the_makers_language(visit):
    page = visit(playable_page({"a": SHOP}, language="de"))
    assert (page.title(), page.get_attribute("html", "lang")) == ("Kalenderpuzzle", "de")
    assert lit(page) == "Mär 14"
    page.keyboard.press("h")
    says(page, "Noch 7 Teile.")
    page.click("#show-calendar")
    says(page, "März 2027", "#month")


def test_what_cannot_be_played_is_refused():
    cubes = parse_puzzle('grid = "cube"\nboard = "* *\\n//\\n* *"\npieces = ["##", "##"]')
    for sets, cause in (
        ({}, "no set"),
        ({"a": cubes}, "cube"),
        ({"a": replace(SHOP, pieces=SHOP.pieces[1:])}, "35 cells"),
    ):
        with pytest.raises(InputError, match=cause):
            playable_page(sets)
    with pytest.raises(InputError, match="language"):
        playable_page({"a": SHOP}, language='"><b>')
