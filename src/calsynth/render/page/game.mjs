// One game: a set on a date, with its pieces, history, hints and clock. Nothing here touches the document.
//
// A position has a spot for each piece: {turns, mirrored, at, cells}. The piece is in the tray (no `at`), loose over
// the board (`at` alone), or placed (`at` and `cells`). Positions and spots are never changed, only replaced.

import { cellFinder, distance, least, minus, plus, pointsOf, samePose } from "./geometry.mjs";

const SNAP_DISTANCE = 0.8;
const MOST_UNDOS = 200;

const inTray = ({ turns, mirrored }) => ({ turns, mirrored, at: null, cells: null });
const replaced = (position, piece, spot) => position.map((old, index) => (index === piece.index ? spot : old));
const covered = (spots) => spots.flatMap((spot) => spot.cells ?? []);
const isCount = (value) => Number.isFinite(value) && value >= 0;
const written = (position) =>
  position.map(({ turns, mirrored, at, cells }) => {
    const place = at ? [...at.map((length) => Number(length.toFixed(3))), Number(Boolean(cells))] : [];
    return [turns, Number(mirrored), ...place];
  });

export const isResult = (result) => isCount(result?.seconds) && isCount(result.hints);

export class Game {
  // Each piece has its `index` and its `placements`. `date` has a cell for each label that must stay in sight.
  constructor(board, pieces, date) {
    // Of a label that is repeated, any copy will do: `count` of the `cells` must stay open.
    const originals = date.map((cell) => board.originals[cell]);
    this.openings = [...new Set(originals)].map((original) => ({
      cells: [...board.cells.keys()].filter((cell) => board.originals[cell] === original),
      count: originals.filter((other) => other === original).length,
    }));
    this.open = this.openings.flatMap(({ cells }) => cells);
    Object.assign(this, { board, pieces, past: [], future: [], begun: false, hints: 0, elapsed: 0 });
    this.position = pieces.map(() => inTray({ turns: 0, mirrored: false }));
    this.result = null; // {seconds, hints} of the first win. Playing on does not change it.
    this.lastMoved = null;
  }

  get placed() {
    return this.pieces.filter((piece) => this.spot(piece).cells);
  }

  get won() {
    return this.position.every((spot) => spot.cells);
  }

  spot(piece) {
    return this.position[piece.index];
  }

  // The cells of the date that covering `cells` would hide.
  hidden(cells) {
    const short = (opening) => opening.cells.filter((cell) => !cells.includes(cell)).length < opening.count;
    return this.openings.filter(short).flatMap((opening) => opening.cells);
  }

  // The exact cover that remains if the `kept` pieces stay, as [pieces, cells]. Where there is a choice of cells to
  // leave open, a stand-in of one cell makes it.
  remainder(kept) {
    const fixed = this.openings.filter(({ cells, count }) => cells.length === count);
    const standIn = ({ cells }) => ({ kind: cells, cells: [0], placements: cells.map((cell) => ({ cells: [cell] })) });
    const standIns = this.openings
      .filter((opening) => !fixed.includes(opening))
      .flatMap((opening) => Array.from({ length: opening.count }, () => standIn(opening)));
    const taken = covered([...fixed, ...kept.map((piece) => this.spot(piece))]);
    return [
      [...this.pieces.filter((piece) => !kept.includes(piece)), ...standIns],
      new Set([...this.board.cells.keys()].filter((cell) => !taken.includes(cell))),
    ];
  }

  // Where the piece could be placed without turning it, given the others.
  vacancies(piece, pose, position = this.position) {
    const taken = covered(replaced(position, piece, {}));
    return piece.placements
      .filter((other) => samePose(other, pose, this.board.sides) && !other.cells.some((cell) => taken.includes(cell)))
      .filter(({ cells }) => !this.hidden([...taken, ...cells]).length)
      .map((placement) => ({ ...placement, turns: pose.turns }));
  }

  // What becomes of a piece that is let go: it snaps in, or stays loose over the board, or goes back to the tray.
  landing(piece, spot, position = this.position) {
    if (!spot.at) return inTray(spot);
    const nearest = least(this.vacancies(piece, spot, position), ({ at }) => distance(at, spot.at));
    if (nearest && distance(nearest.at, spot.at) < SNAP_DISTANCE) return nearest;
    return this.board.cells.some((cell) => distance(cell, spot.at) < 1) ? { ...spot, cells: null } : inTray(spot);
  }

  // The spot, shifted as little as possible to line up with the grid.
  aligned(piece, spot) {
    const points = pointsOf(piece, spot, this.board.sides);
    const shifts = points.flatMap((point) => this.board.cells.map((cell) => minus(cell, point)));
    return {
      ...spot,
      at: plus(
        spot.at,
        least(shifts, (shift) => Math.hypot(...shift)),
      ),
    };
  }

  // For each cell of a loose piece, what is in its way: "edge", "date", "piece" or null.
  obstacles(piece) {
    const taken = covered(this.position);
    const cells = pointsOf(piece, this.aligned(piece, this.spot(piece)), this.board.sides).map(cellFinder(this.board));
    const hidden = this.hidden([...taken, ...cells]);
    return cells.map((cell) =>
      cell === undefined ? "edge" : taken.includes(cell) ? "piece" : hidden.includes(cell) ? "date" : null,
    );
  }

  // Turning a piece and trying it here and there is one step of the history, which ends when it is placed.
  move(piece, spot) {
    const sameStep = this.lastMoved === piece && !this.spot(piece).cells;
    let position = replaced(this.position, piece, this.landing(piece, spot));
    for (const other of this.pieces) {
      const waiting = position[other.index];
      if (waiting.at && !waiting.cells) position = replaced(position, other, this.landing(other, waiting, position));
    }
    if (this.commit(position, sameStep)) this.lastMoved = piece;
  }

  clear() {
    this.commit(this.position.map(inTray));
  }

  // Follows the solver's advice: takes back the wrong pieces if there are any, and else places one, which it returns.
  hint({ wrong, rest }) {
    const position = this.position.map((spot, index) => (rest.has(this.pieces[index]) ? inTray(spot) : spot));
    const piece = wrong.length
      ? null
      : least(
          this.pieces.filter((piece) => rest.has(piece)),
          ({ cells }) => -cells.length,
        );
    if (piece) position[piece.index] = piece.placements.find(({ cells }) => cells.join() === rest.get(piece).join());
    this.hints++;
    this.commit(position);
    return piece;
  }

  commit(position, sameStep = false) {
    if (JSON.stringify(written(position)) === JSON.stringify(written(this.position))) return false;
    if (!sameStep) this.past = [...this.past, this.position].slice(-MOST_UNDOS);
    Object.assign(this, { position, future: [], begun: true, lastMoved: null });
    if (this.won) this.result ??= { seconds: Math.round(this.elapsed / 1000), hints: this.hints };
    return true;
  }

  // Neither gives back a hint or any time.
  undo() {
    this.travel(this.past, this.future);
  }

  redo() {
    this.travel(this.future, this.past);
  }

  travel(from, to) {
    if (!from.length) return;
    to.push(this.position);
    Object.assign(this, { position: from.pop(), lastMoved: null });
  }

  // The clock runs from the first move to the first win.
  spend(milliseconds) {
    if (this.begun && !this.result) this.elapsed += milliseconds;
  }

  record() {
    const { position, past, future, hints, elapsed, result } = this;
    return {
      position: written(position),
      past: past.map(written),
      future: future.map(written),
      hints,
      elapsed,
      result,
    };
  }

  // Throws, and changes nothing, unless the record is a game that could have been played.
  restore({ position, past, future, hints, elapsed, result }) {
    const read = (rows) => this.read(rows);
    const state = { position: read(position), past: past.map(read), future: future.map(read), hints, elapsed, result };
    const everWon = [state.position, ...state.past, ...state.future].some((spots) => spots.every(({ cells }) => cells));
    if (!isCount(hints) || !isCount(elapsed) || !(isResult(result) || (result === null && !everWon)))
      throw new Error("bad figures");
    Object.assign(this, state, { begun: true });
  }

  read(rows) {
    const position = this.pieces.map((piece) => {
      const [turns, mirrored, x, y, isPlaced] = rows[piece.index];
      const spot = { turns, mirrored: Boolean(mirrored), at: x === undefined ? null : [x, y], cells: null };
      if (!Number.isInteger(turns) || (mirrored && !piece.flips) || spot.at?.every(Number.isFinite) === false)
        throw new Error("bad pose");
      if (!isPlaced) return spot;
      const here = (other) => samePose(other, spot, this.board.sides) && distance(other.at, spot.at) < 0.01;
      const placement = piece.placements.find(here);
      if (!placement) throw new Error("bad placement");
      return { ...placement, turns };
    });
    const taken = covered(position);
    if (new Set(taken).size < taken.length || this.hidden(taken).length) throw new Error("bad position");
    return position;
  }
}
