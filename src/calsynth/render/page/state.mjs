// All that the page knows: the set and the date that are chosen, their game, and the days played so far. Nothing here
// touches the document.

import {
  addDays,
  dateOn,
  dateWith,
  isDay,
  labelsOf,
  localDay,
  numbersOf,
  opened,
  readDate,
  writeDate,
} from "./dates.mjs";
import { Game, isResult } from "./game.mjs";
import { placementsOf } from "./geometry.mjs";

const HISTORY_DAYS = 7;
const AWAY_MS = 30 * 60 * 1000;
const MARKS = ["begun", "late", "solved"];

export class State {
  // `data` is what calsynth wrote into the page, with the sets in the order of their list. `now` gives a Date.
  constructor(data, saves, now) {
    Object.assign(this, { data, saves, now });
    this.troubles = []; // For the page to tell: [the key of a message, the values for it].
    this.prepared = new Map();
    this.trimHistories();
  }

  get board() {
    return this.data.boards[this.set.board];
  }

  get today() {
    return localDay(this.now());
  }

  get half() {
    return Number(this.now().getHours() >= 12);
  }

  get isToday() {
    return writeDate(this.board, this.date) === writeDate(this.board, dateOn(this.board, this.today, this.half));
  }

  // A page that is left open moves on to the new day, but not under the player's hands.
  get isStale() {
    return !this.pinned && !this.isToday && !(this.now() - this.lastPlayed < AWAY_MS);
  }

  get labels() {
    return labelsOf(this.board, this.date);
  }

  // A set's id stands for its board and pieces, so a game outlives a new edition of the page.
  get key() {
    return `game:${this.set.id}:${this.date.day ?? ""}:${opened(this.board, this.date.cells)}`;
  }

  // Today is never written, so that the same address opens tomorrow's puzzle tomorrow.
  address(pinned = this.pinned) {
    const parts = new URLSearchParams();
    if (this.data.sets.length > 1) parts.set("set", this.set.number);
    if (pinned) parts.set("date", writeDate(this.board, this.date));
    return parts.toString();
  }

  openAddress(address) {
    const parts = new URLSearchParams(address);
    const { sets, boards, id } = this.data;
    const named = sets.find(({ number }) => String(number) === parts.get("set"));
    const last = this.saves.read(`page:${id}`).record?.set;
    const set = named ?? sets.find(({ number }) => number === last) ?? sets[0];
    const text = parts.get("date") ?? "";
    const date = /^(today)?$/i.test(text) ? undefined : readDate(boards[set.board], text, this.today, this.half);
    if (parts.has("set") && !named) this.troubles.push(["badSet", { text: parts.get("set") }]);
    if (date === null) this.troubles.push(["badDate", { text }]);
    for (const text of parts.keys()) if (!["set", "date"].includes(text)) this.troubles.push(["badLink", { text }]);
    this.open(set, date);
  }

  // Without a date, today.
  open(set, date) {
    if (!this.prepared.has(set)) {
      const prepare = (piece, index) => ({
        ...piece,
        index,
        placements: placementsOf(piece, this.data.boards[set.board]),
      });
      this.prepared.set(set, set.pieces.map(prepare));
    }
    this.set = set;
    this.date = date ?? dateOn(this.board, this.today, this.half);
    this.pinned = !this.isToday;
    this.game = new Game(this.board, this.prepared.get(set), this.date.cells);
    const { record, trouble } = this.saves.read(this.key);
    if (trouble) this.troubles.push([trouble]);
    try {
      if (record) this.game.restore(record);
    } catch {
      this.troubles.push(["damaged"]);
    }
    this.onTheDay = this.game.begun && record.onTheDay === true;
  }

  // Takes in what another tab has saved, and a new day.
  reopen() {
    const { pinned } = this;
    this.open(this.set, this.isStale ? undefined : this.date);
    this.pinned &&= pinned;
  }

  chooseSet(set) {
    this.saves.write(`page:${this.data.id}`, { set: set.number });
    if (!this.pinned || set.board === this.set.board) return this.open(set, this.pinned ? this.date : undefined);
    const [board, numbers] = [
      this.data.boards[set.board],
      { ...numbersOf(this.board, this.date.cells), year: undefined },
    ];
    const picked = board.slots.map((slot) => slot.cells[slot.numbers.indexOf(numbers[slot.meaning])]);
    this.open(set, dateWith(board, picked, this.date.day ?? this.today, this.half));
  }

  chooseDay(day) {
    this.open(this.set, dateOn(this.board, day, this.half));
  }

  // After a new month, day or year the weekday follows. A cell that another slot has is swapped with it.
  chooseCell(index, cell) {
    const { slots } = this.board;
    const leads = (slot) => ["month", "day", "year", "half"].includes(slot.meaning);
    const swapped = this.date.cells.map((old, i) => (i === index ? cell : old === cell ? this.date.cells[index] : old));
    const picked = swapped.map((cell, i) => (leads(slots[i]) || !leads(slots[index]) ? cell : undefined));
    const date = dateWith(this.board, picked, this.date.day ?? this.today, this.half);
    this.open(this.set, date.day ? date : { day: null, cells: swapped });
  }

  // Changes the game, and saves it. A win counts for the streak on its own day, or if play ran over midnight.
  play(change) {
    const before = this.game.position;
    change(this.game);
    if (this.game.position === before) return;
    this.lastPlayed = this.now();
    if (this.game.won && (this.date.day === this.today || !this.pinned)) this.onTheDay = true;
    this.save();
  }

  save() {
    if (!this.game.begun) return;
    const kept = this.saves.write(this.key, { ...this.game.record(), onTheDay: this.onTheDay, touched: this.today });
    if (!kept && !this.warned) this.troubles.push(["unsaved"]);
    this.warned ||= !kept;
  }

  // The saved games of this page's sets, as [key, day, record].
  records() {
    const ids = new Set(this.data.sets.map(({ id }) => id));
    return this.saves.keys().flatMap((key) => {
      const [kind, id, day] = key.split(":");
      const record = kind === "game" && ids.has(id) && this.saves.read(key).record;
      return record ? [[key, day, record]] : [];
    });
  }

  // Undo steps take most of the room, so old games do without them and the storage lasts for decades.
  trimHistories() {
    const oldest = addDays(this.today, -HISTORY_DAYS);
    for (const [key, , record] of this.records())
      if (record.touched < oldest && (record.past?.length || record.future?.length))
        this.saves.write(key, { ...record, past: [], future: [] });
  }

  // For each day played, the best that any set came to: "begun", solved "late" or early, or "solved" on the day.
  marks() {
    const marks = new Map();
    for (const [, day, { result, onTheDay }] of this.records()) {
      const mark = !isResult(result) ? "begun" : onTheDay === true ? "solved" : "late";
      if (isDay(day) && MARKS.indexOf(mark) > MARKS.indexOf(marks.get(day))) marks.set(day, mark);
    }
    return marks;
  }

  // The streak is not broken while today's puzzle still waits.
  tally() {
    const marks = this.marks();
    const runTo = (day) => {
      let length = 0;
      while (marks.get(addDays(day, -length)) === "solved") length++;
      return length;
    };
    const ends = [...marks.keys()].filter((day) => marks.get(addDays(day, 1)) !== "solved");
    return {
      streak: runTo(this.today) || runTo(addDays(this.today, -1)),
      longest: Math.max(0, ...ends.map(runTo)),
      total: [...marks.values()].filter((mark) => mark !== "begun").length,
    };
  }
}
