// Run by test_page_state.py, which supplies the sets and what the kernel knows of them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

const source = (name) => import(pathToFileURL(`${process.env.SOURCES}/${name}.mjs`));
const [{ State }, { Saves }, { advice, completion }, { layoutOf }] = await Promise.all(
  ["state", "saves", "solver", "layout"].map(source),
);
const { data, counts, tilings } = JSON.parse(readFileSync(process.env.FACTS));
const setNamed = (name) => data.sets.find((set) => set.name === name);

// A browser with its storage and its clock. Each `visit` is a fresh load of the page.
function browser(time = "2027-03-14T15:00") {
  const items = new Map();
  const storage = {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, text) => items.set(key, text),
    key: (index) => [...items.keys()][index],
    get length() {
      return items.size;
    },
  };
  const self = { items, storage, time };
  self.visit = (address = "", name) => {
    const state = new State(data, new Saves(() => storage), () => new Date(self.time));
    state.openAddress(name ? `set=${setNamed(name).number}&${address}` : address);
    return state;
  };
  return self;
}

function finished(search) {
  for (;;) {
    const { done, value } = search.next();
    if (done) return value;
  }
}

let seed = 1;
const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
const hint = (state) => state.play((game) => game.hint(finished(advice(game))));
const troubles = (state) => state.troubles.map(([key]) => key);

function win(state) {
  while (!state.game.won) hint(state);
  return state;
}

function placeAtRandom(game, piece) {
  const vacancy = pick(game.vacancies(piece, pick(piece.placements)));
  if (vacancy) game.move(piece, vacancy);
}

test("whatever is played is restored, and can be undone and redone", () => {
  for (const name of ["dragonfjord", "hex43-v1"]) {
    const { visit } = browser();
    const state = visit("", name);
    const moves = [
      (game, piece) => placeAtRandom(game, piece),
      (game, piece) => placeAtRandom(game, piece),
      (game, piece) => game.move(piece, { ...pick(piece.placements), cells: null }),
      (game, piece) => game.move(piece, { ...game.spot(piece), at: null }),
      (game) => game.undo(),
      (game) => game.redo(),
    ];
    for (let count = 0; count < 60; count++) state.play((game) => pick(moves)(game, pick(game.pieces)));
    state.play((game) => game.clear());
    const again = visit("", name);
    assert.deepEqual([troubles(again), again.game.record()], [[], state.game.record()]);
    const steps = again.game.past.length;
    assert.ok(steps > 10);
    for (let step = 0; step < steps; step++) again.game.undo();
    assert.ok(again.game.position.every((spot) => !spot.at && !spot.turns));
    for (let step = 0; step < steps; step++) again.game.redo();
    assert.deepEqual(again.game.record(), state.game.record());
  }
});

test("turning a piece and placing it is one step, and a loose piece drops in when there is room", () => {
  const { game } = browser().visit();
  const [first, second] = game.pieces;
  for (const turns of [1, 2]) game.move(first, { turns, mirrored: false, at: null });
  game.move(first, { ...game.spot(first), at: [2, 4.5] });
  assert.deepEqual([game.past.length, game.placed], [1, [first]]);
  game.move(second, { ...game.spot(second), at: [2.5, 4.5] });
  assert.ok(game.obstacles(second).includes("piece"));
  game.move(first, { ...game.spot(first), at: null });
  assert.deepEqual(game.placed, [second]);
});

test("the clock runs from the first move to the win, and nothing takes back a hint", () => {
  const state = browser().visit();
  state.game.spend(9000);
  hint(state);
  state.game.spend(61000);
  state.play((game) => game.undo());
  hint(state);
  state.play((game) => game.clear());
  win(state).game.spend(9000);
  state.play((game) => game.clear());
  assert.deepEqual(win(state).game.result, { seconds: 61, hints: 10 });
});

test("the solver refuses the dates that the kernel does, and hints finish the others", () => {
  for (const [name, tilingsOn] of Object.entries(counts)) {
    const having = (some) => Object.keys(tilingsOn).filter((date) => Boolean(tilingsOn[date]) === some);
    assert.ok(having(false).length && having(true).length, name);
    for (const date of [...having(false).slice(0, 7), ...having(true).slice(0, 4)]) {
      const state = browser().visit(`date=${date}`, name);
      assert.deepEqual([troubles(state), [...state.labels].sort()], [[], date.split(" ").sort()]);
      assert.equal(Boolean(finished(completion(...state.game.remainder([])))), tilingsOn[date] > 0, date);
      if (!tilingsOn[date]) continue;
      const covered = win(state).game.position.flatMap(({ cells }) => cells);
      assert.deepEqual(state.board.labels.filter((_, cell) => !covered.includes(cell)).sort(), date.split(" ").sort());
    }
  }
});

test("digits spell the year, and dice fall alike for everyone but differ from day to day", () => {
  const { visit } = browser();
  assert.deepEqual(
    [visit("", "digits").labels.join(""), visit("date=2028-01-01", "digits").labels.join("")],
    ["2027", "2028"],
  );
  const days = [...Array(20).keys()].map((day) => visit(`date=2027-03-${day + 10}`, "dice").date.cells);
  assert.ok(days.every((cells) => new Set(cells).size === 3) && new Set(days.map(String)).size > 15);
  const state = visit("", "dice");
  assert.deepEqual(state.date.cells, days[4]);
  state.chooseCell(0, days[4][1]);
  assert.equal(state.key, visit("", "dice").key);
});

test("a hint keeps as many pieces as any tiling has in their places", () => {
  for (let round = 0; round < 25; round++) {
    const { game } = browser().visit("date=Oct+6");
    const tiling = pick(tilings);
    const right = (piece) => piece.placements.find(({ cells }) => cells.join() === tiling[piece.index].join());
    for (const piece of game.pieces) pick([0, 1, 1]) ? game.move(piece, right(piece)) : placeAtRandom(game, piece);
    const agreeing = (other) =>
      game.placed.filter((piece) => game.spot(piece).cells.join() === other[piece.index].join());
    const most = Math.max(...tilings.map((other) => agreeing(other).length));
    assert.equal(game.placed.length - finished(advice(game)).wrong.length, most);
  }
});

test("addresses name what they say, or are refused", () => {
  const { visit } = browser();
  for (const [name, text, labels, day] of [
    ["weekday", "2028-02-29", "Feb 29 Tue", "2028-02-29"],
    ["weekday", "4 jul", "Jul 4 Sun", "2027-07-04"],
    ["weekday", "Jul 4 Mon", "Jul 4 Mon", null],
    ["dragonfjord", "Feb 29", "Feb 29", null],
    ["ampm", "2027-03-14 AM", "Mar 14 AM", "2027-03-14"],
    ["ampm", "today", "Mar 14 PM", "2027-03-14"],
  ]) {
    const state = visit(`date=${text}`, name);
    assert.deepEqual([state.labels.join(" "), state.date.day, troubles(state)], [labels, day, []]);
    assert.equal(visit(state.address()).key, state.key);
  }
  for (const text of ["Mar", "Mar 32", "Mar 3 4", "2027-02-30", "2027-13-01", "2027-03-14 Mon", "0001-01-01", "%"])
    assert.deepEqual(troubles(visit(`date=${text}`, "weekday")), ["badDate"], text);
});

test("another set keeps the date, and is there on the next visit", () => {
  const { visit } = browser();
  const state = visit("date=2026-12-24");
  state.chooseSet(setNamed("weekday"));
  assert.deepEqual(state.labels, ["Dec", "24", "Thu"]);
  assert.deepEqual([visit().set.name, visit().date.day], ["weekday", "2027-03-14"]);
});

test("a streak counts days solved on the day, across a change of the clocks, and waits for today", () => {
  const home = browser();
  const tally = () => Object.values(home.visit().tally());
  for (const day of [13, 14, 15]) {
    home.time = `2027-03-${day}T23:30`;
    win(home.visit("", day % 2 ? "refusing" : "dragonfjord"));
  }
  home.time = "2027-03-16T08:00";
  assert.deepEqual(tally(), [3, 3, 3]);
  home.time = "2027-03-17T08:00";
  win(home.visit("date=Mar+16", "refusing"));
  assert.deepEqual(tally(), [0, 3, 4]);
  home.time = "2028-03-14T08:00";
  assert.ok(!home.visit().game.begun);
  assert.deepEqual(home.visit("date=2027-03-14").game.past, []);
  assert.ok(home.visit("date=2027-03-14").game.won);
});

test("a game that runs over midnight is not taken away, and counts", () => {
  const home = browser("2027-03-14T23:55");
  const state = home.visit("", "refusing");
  hint(state);
  home.time = "2027-03-15T00:05";
  state.reopen();
  assert.deepEqual([...win(state).marks()], [["2027-03-14", "solved"]]);
  home.time = "2027-03-15T07:00";
  state.reopen();
  assert.deepEqual(state.labels, ["Mar", "15"]);
});

test("a save of format 1 opens", () => {
  const { items, visit } = browser();
  const position = "[[2,0,1,2.5,1],[0,1],[0,0],[1,0,3.2,3,0],[0,0],[0,0],[0,0],[0,0]]";
  const rest = '"past":[],"future":[],"hints":2,"elapsed":5000,"result":null,"onTheDay":false,"touched":"2027-03-14"';
  items.set("calsynth:game:4f744cf51c68:2027-03-14:2,25", `{"format":1,"position":${position},${rest}}`);
  const { game } = visit();
  assert.deepEqual([game.position[0].cells, game.hints, game.elapsed], [[12, 13, 14, 19, 20, 21], 2, 5000]);
});

test("a damaged save is told of and never half read", () => {
  const { items, visit } = browser();
  win(visit());
  const [[key, text]] = items;
  const record = JSON.parse(text);
  const [first, ...others] = record.position;
  const edits = [
    { format: "x" },
    { position: others },
    { position: [[...first.slice(0, 2), first[2] + 1, first[3], 1], ...others] },
    { position: [[0.5, 0], ...others] },
    { position: [[0, 0, "a", null, 0], ...others] },
    { past: [7] },
    { hints: -1 },
    { elapsed: null },
    { result: null },
    { result: {} },
  ];
  for (const damaged of [
    "",
    "null",
    "[]",
    text.slice(0, 99),
    ...edits.map((e) => JSON.stringify({ ...record, ...e })),
  ]) {
    items.set(key, damaged).set(key.replace("03-14", "99-99"), text);
    const state = visit();
    assert.deepEqual([troubles(state), state.game.begun], [["damaged"], false], damaged);
    assert.ok(state.tally().total <= 1);
  }
});

test("a newer save is left alone, and a full storage loses nothing while the page is open", () => {
  const { items, storage, visit } = browser();
  const key = `calsynth:${visit().key}`;
  items.set(key, '{"format":2}');
  const state = visit();
  hint(state);
  hint(state);
  assert.deepEqual([troubles(state), items.get(key)], [["newer", "unsaved"], '{"format":2}']);
  storage.setItem = () => assert.fail("full");
  state.chooseDay("2027-01-01");
  hint(state);
  state.chooseDay("2027-03-14");
  assert.equal(state.game.placed.length, 2);
  assert.equal(state.marks().size, 2);
});

test("the tray's slots never overlap, however many pieces there are", () => {
  for (const count of [1, 8, 41, 192]) {
    const { slots } = layoutOf(
      [8, 8],
      Array.from({ length: count }, (_, index) => (index < 8 ? 4 : 1)),
      [370, 500],
    );
    const apart = (a, b) => a.centre.some((x, axis) => Math.abs(x - b.centre[axis]) >= (a.side + b.side) / 2 - 1e-6);
    assert.ok(slots.every((a, index) => slots.slice(index + 1).every((b) => apart(a, b))));
  }
});
