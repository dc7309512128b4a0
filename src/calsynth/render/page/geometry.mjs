// Points are [x, y], with neighbouring cells one unit apart. A pose is {turns, mirrored}: a piece is mirrored left
// to right if at all, and then turned clockwise. Nothing here depends on whether cells are squares or hexagons.

export const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
export const times = (a, factor) => [a[0] * factor, a[1] * factor];
export const distance = (a, b) => Math.hypot(...minus(a, b));
export const least = (items, measure) => items.reduce((a, b) => (measure(b) < measure(a) ? b : a), items[0]);

export function posed([x, y], { turns, mirrored }, sides) {
  const angle = (2 * Math.PI * turns) / sides;
  const across = mirrored ? -x : x;
  return [across * Math.cos(angle) - y * Math.sin(angle), across * Math.sin(angle) + y * Math.cos(angle)];
}

export const samePose = (a, b, sides) => a.mirrored === b.mirrored && (a.turns - b.turns) % sides === 0;

// The centres of the piece's cells when it lies at a point in a pose.
export const pointsOf = (piece, spot, sides) => piece.cells.map((point) => plus(posed(point, spot, sides), spot.at));

// A function from a point of the grid to the number of the board's cell there, if it has one.
export function cellFinder(board) {
  const rowHeight = board.sides === 6 ? Math.sqrt(3) / 2 : 1;
  const key = ([x, y]) => `${Math.round(2 * x)},${Math.round(y / rowHeight)}`;
  const numbers = new Map(board.cells.map((point, number) => [key(point), number]));
  return (point) => numbers.get(key(point));
}

// Every way for the piece to lie on the board, as {turns, mirrored, at, cells}; `cells` are the board's numbers.
export function placementsOf(piece, board) {
  const cellAt = cellFinder(board);
  const placements = [];
  for (const mirrored of piece.flips ? [false, true] : [false]) {
    for (let turns = 0; turns < board.sides; turns++) {
      const points = pointsOf(piece, { turns, mirrored, at: [0, 0] }, board.sides);
      for (const anchor of board.cells) {
        const at = minus(anchor, points[0]);
        const cells = points.map((point) => cellAt(plus(point, at)));
        if (!cells.includes(undefined)) placements.push({ turns, mirrored, at, cells: cells.sort((a, b) => a - b) });
      }
    }
  }
  return placements;
}

// The side of a square in which the piece can turn.
export function spanOf(piece, sides) {
  const turned = [...Array(sides).keys()].flatMap((turns) => pointsOf(piece, { turns, at: [0, 0] }, sides).flat());
  return 2 * Math.max(...turned.map(Math.abs)) + 1;
}
