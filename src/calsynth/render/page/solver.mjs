// Exact cover, for hints and for dates without a solution. The searches are generators, so that the page can
// breathe, or give up, between their steps.

import { least } from "./geometry.mjs";

const MOST_DEAD_ENDS = 200000;
const MOST_SUBSETS = 2000;

// A Map from each of the pieces to the cells that it takes, or null if they cannot cover exactly the `free` cells.
export function* completion(pieces, free) {
  const kinds = new Map();
  for (const piece of pieces) {
    if (!kinds.has(piece.kind)) kinds.set(piece.kind, { size: piece.cells.length, twins: [], count: 0 });
    kinds.get(piece.kind).twins.push(piece);
  }
  const stock = [...kinds.values()].sort((a, b) => b.size - a.size);
  const options = stock.flatMap((kind) => {
    const fitting = kind.twins[0].placements.filter(({ cells }) => cells.every((cell) => free.has(cell)));
    return [...new Map(fitting.map(({ cells }) => [cells.join(), { kind, cells }])).values()];
  });
  const counts = new Int32Array(Math.max(0, ...free) + 1);
  const covered = new Uint8Array(counts.length);
  const clear = (cell) => !covered[cell];
  const chosen = new Map();
  const deadEnds = new Set();

  // The options for the cell or the piece that has the fewest. Tiny pieces fit anywhere, so large ones go first.
  function branches(fitting, uncovered) {
    counts.fill(0);
    for (const kind of stock) kind.count = 0;
    for (const { kind, cells } of fitting) {
      kind.count++;
      for (const cell of cells) counts[cell]++;
    }
    const left = stock.filter(({ twins }) => twins.length);
    if (left.some(({ twins, count }) => count < twins.length)) return [];
    const share = ({ count, size }) => count / size ** 2;
    const [cell, kind] = [least(uncovered, (cell) => counts[cell]), least(left, share)];
    const byPiece = counts[cell] > 1 && (kind.count < counts[cell] || (left.at(-1).size < 3 && kind.size >= 3));
    return fitting.filter((option) => (byPiece ? option.kind === kind : option.cells.includes(cell)));
  }

  function* search(fitting, uncovered) {
    if (!uncovered.length) return true;
    const state = String.fromCharCode(...stock.map(({ twins }) => twins.length), ...uncovered);
    if (deadEnds.has(state)) return false;
    yield;
    for (const { kind, cells } of branches(fitting, uncovered)) {
      const piece = kind.twins.pop();
      for (const cell of cells) covered[cell] = 1;
      const stillFitting = fitting.filter((other) => other.kind.twins.length && other.cells.every(clear));
      if (yield* search(stillFitting, uncovered.filter(clear))) return Boolean(chosen.set(piece, cells));
      for (const cell of cells) covered[cell] = 0;
      kind.twins.push(piece);
    }
    if (deadEnds.size < MOST_DEAD_ENDS) deadEnds.add(state);
    return false;
  }

  return (yield* search(options, [...free])) ? chosen : null;
}

function* subsets(items, size) {
  if (!size) return yield [];
  for (let first = 0; first + size <= items.length; first++)
    for (const rest of subsets(items.slice(first + 1), size - 1)) yield [items[first], ...rest];
}

// A solution that leaves as many placed pieces as possible where they are, as {wrong, rest}: the pieces that must
// go, and the cells for every piece that does not stay. It is null if the date has no solution.
export function* advice(game) {
  const { placed } = game;
  const without = (wrong) => completion(...game.remainder(placed.filter((piece) => !wrong.includes(piece))));
  let rest = yield* without([]);
  if (rest) return { wrong: [], rest };
  if (!placed.length || !(rest = yield* without(placed))) return null;
  let tries = MOST_SUBSETS;
  for (let size = 1; size < placed.length && tries > 0; size++) {
    for (const wrong of subsets(placed, size)) {
      if (tries-- <= 0) break;
      const found = yield* without(wrong);
      if (found) return { wrong, rest: found };
    }
  }
  // With too many subsets to try, it is enough that none of the pieces that go could have stayed.
  let wrong = placed;
  for (const piece of tries > 0 ? [] : placed) {
    const fewer = wrong.filter((other) => other !== piece);
    const found = yield* without(fewer);
    if (found) [wrong, rest] = [fewer, found];
  }
  return { wrong, rest };
}
