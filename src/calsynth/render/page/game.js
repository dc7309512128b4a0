// The rules: where each piece is, and what may happen next. Nothing here touches the document.

const SNAP_DISTANCE = 0.8;

// A piece is in the tray (no `at`), loose over the board (`at` alone), or placed (`at` and `covers`).
class Game {
  constructor(board, set) {
    this.board = board;
    this.pieces = set.pieces.map((piece) => ({
      ...piece,
      placements: placementsOf(piece, board),
      pose: { turns: 0, mirrored: false },
      at: null,
      covers: null,
    }));
    this.placed = []; // In the order of placing.
    this.open = [];
    this.plan = null; // The tiling behind the last hint, as a Map from piece to placement.
  }

  get won() {
    return this.placed.length === this.pieces.length;
  }

  // As on a wooden board, a new date displaces only the pieces that cover it.
  leaveOpen(cells) {
    this.open = cells;
    this.plan = null;
    for (const piece of this.placed.filter(({ covers }) => covers.some((cell) => cells.includes(cell))))
      this.lift(piece);
  }

  freeCells(placed = this.placed) {
    const taken = new Set([...this.open, ...placed.flatMap((piece) => piece.covers)]);
    return new Set([...this.board.cells.keys()].filter((cell) => !taken.has(cell)));
  }

  // Takes the piece off the board, to a point or to the tray.
  lift(piece, at = null) {
    this.placed = this.placed.filter((other) => other !== piece);
    Object.assign(piece, { at, covers: null });
  }

  place(piece, { pose, at, cells }) {
    this.lift(piece);
    if (!samePose(pose, piece.pose, this.board.sides)) piece.pose = pose;
    Object.assign(piece, { at, covers: cells });
    this.placed.push(piece);
  }

  // The free placement that a lifted piece would snap to, if any.
  nearest(piece, within = SNAP_DISTANCE) {
    const free = this.freeCells();
    return piece.placements
      .filter(({ pose, at }) => samePose(pose, piece.pose, this.board.sides) && distance(at, piece.at) < within)
      .filter(({ cells }) => cells.every((cell) => free.has(cell)))
      .sort((a, b) => distance(a.at, piece.at) - distance(b.at, piece.at))[0];
  }

  // Lets go: the piece snaps in, or stays loose while it is over the board, or goes back to the tray.
  drop(piece) {
    const placement = this.nearest(piece);
    if (placement) this.place(piece, placement);
    else if (!this.board.cells.some((cell) => distance(cell, piece.at) < 1)) this.lift(piece);
  }

  // Finds a tiling that keeps as many as it can of the pieces placed first. Returns {kept, rest}, or null if the
  // date has no tiling at all.
  *advice() {
    const asPlanned = (piece) => this.plan.get(piece)?.cells.join() === piece.covers.join();
    if (this.plan && this.placed.every(asPlanned)) {
      return { kept: this.placed, rest: new Map([...this.plan].filter(([piece]) => !piece.covers)) };
    }
    for (let count = this.placed.length; count >= 0; count--) {
      const kept = this.placed.slice(0, count);
      const rest = yield* completion(
        this.pieces.filter((piece) => !kept.includes(piece)),
        this.freeCells(kept),
      );
      if (!rest) continue;
      this.plan = new Map([
        ...rest,
        ...kept.map((piece) => [piece, { pose: piece.pose, at: piece.at, cells: piece.covers }]),
      ]);
      return { kept, rest };
    }
    return null;
  }
}
