// Days, and the cells that they leave open.
//
// A day is a string such as "2027-03-14". A board has a slot for each open cell, with the `labels` and `cells` to
// choose from; if the slot has a `meaning`, such as "month", its `numbers` say what each label stands for. A date is
// {day, cells}, with a cell for each slot. Its day is null if the cells are no day's: Feb 30, or a wrong weekday.

const LEAP_YEAR = 2000;

const midnight = (day) => new Date(`${day}T00:00Z`);
const dayAt = (date) => date.toISOString().slice(0, 10);
const numberOf = (slot, cell) => slot.numbers[slot.cells.indexOf(cell)];
// A slot for a year may hold only some of its digits.
const meantBy = (slot, numbers) =>
  slot.base ? Math.floor(numbers.year / slot.worth) % slot.base : numbers[slot.meaning];

export const isDay = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && makeDay(...text.split("-").map(Number)) === text;
export const localDay = (now) => makeDay(now.getFullYear(), now.getMonth() + 1, now.getDate());
export const addDays = (day, count) => dayAt(new Date(midnight(day).getTime() + count * 86400000));
export const spelled = (day, language, style) =>
  midnight(day).toLocaleDateString(language, { ...style, timeZone: "UTC" });
export const labelsOf = (board, { cells }) => board.slots.map((slot, i) => slot.labels[slot.cells.indexOf(cells[i])]);

// The same text for all ways to name one opening, whatever the order of the cells and the copy of a label.
export const opened = (board, cells) => String(cells.map((cell) => board.originals[cell]).sort((a, b) => a - b));

export function makeDay(year, month, day) {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCFullYear() === year && date.getUTCMonth() === month - 1 ? dayAt(date) : null;
}

export function numbersOn(day) {
  const date = midnight(day);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + 1];
  return { year, month, day: date.getUTCDate(), weekday: date.getUTCDay() || 7 };
}

// The `numbers`, such as {month: 3, day: 14}, with those that the cells stand for put in. A cell may be missing.
export function numbersOf(board, cells, numbers = {}) {
  const result = { ...numbers };
  for (const [index, slot] of board.slots.entries()) {
    const number = numberOf(slot, cells[index]);
    if (!Number.isInteger(number)) continue;
    result[slot.meaning] = slot.base ? result.year + (number - meantBy(slot, result)) * slot.worth : number;
  }
  return result;
}

export function isImpossible(board, { cells }) {
  const { month = 1, day = 1 } = numbersOf(board, cells);
  return !makeDay(LEAP_YEAR, month, day);
}

// `half` is 0 before noon and 1 after. A slot that the day does not settle, as on a dice puzzle, is drawn by lot
// with the day as the seed, so that everyone has the same puzzle.
export function dateOn(board, day, half) {
  const numbers = { ...numbersOn(day), half };
  let seed = midnight(day).getTime() / 86400000;
  const cells = [];
  for (const slot of board.slots) {
    seed = Math.imul(seed ^ (seed >>> 15), 0x2c1b3c6d) + 1;
    seed = Math.imul(seed ^ (seed >>> 13), 0x297a2d39) >>> 0;
    const unused = slot.cells.filter((cell) => !cells.includes(cell));
    const meant = unused.find((cell) => slot.meaning && numberOf(slot, cell) === meantBy(slot, numbers));
    cells.push(meant ?? unused[(seed >>> 8) % unused.length]);
  }
  return { day, cells };
}

// The date with the `picked` cells. Slots without one follow from the others, in the year of the day `near`.
export function dateWith(board, picked, near, half) {
  const numbers = numbersOf(board, picked, { ...numbersOn(near), half });
  const day = makeDay(numbers.year, numbers.month, numbers.day);
  const usual = dateOn(board, day ?? near, numbers.half).cells;
  const cells = usual.map((cell, index) => picked[index] ?? cell);
  return { day: opened(board, cells) === opened(board, usual) ? day : null, cells };
}

// Reads "2027-03-14", "2027-03-14 PM" or labels such as "Mar 14". Null if that is not all there is, or too little.
export function readDate(board, text, near, half) {
  const words = text.trim().split(/\s+/);
  const day = isDay(words[0]) ? words[0] : null;
  const picked = [];
  for (const word of words.slice(day ? 1 : 0)) {
    const bearing = (slot, same) => slot.cells.find((cell, i) => same(slot.labels[i]) && !picked.includes(cell));
    const cellIn = (slot) =>
      bearing(slot, (label) => label === word) ?? bearing(slot, (label) => label.toLowerCase() === word.toLowerCase());
    const index = board.slots.findIndex((slot, i) => picked[i] === undefined && cellIn(slot) !== undefined);
    if (index < 0) return null;
    picked[index] = cellIn(board.slots[index]);
  }
  const date = dateWith(board, picked, day ?? near, half);
  if (new Set(date.cells).size < date.cells.length) return null;
  if (day) return date.day === day ? date : null;
  const follows = (slot) => ["weekday", "year", "half"].includes(slot.meaning);
  return board.slots.every((slot, index) => follows(slot) || picked[index] !== undefined) ? date : null;
}

export function writeDate(board, date) {
  const labels = labelsOf(board, date);
  return (date.day ? [date.day, ...labels.filter((_, i) => board.slots[i].meaning === "half")] : labels).join(" ");
}
