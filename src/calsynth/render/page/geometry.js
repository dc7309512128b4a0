// Points are [x, y], with neighbouring cells one unit apart. A pose is {turns, mirrored}: a piece is mirrored left
// to right if at all, and then turned clockwise. Nothing here depends on whether cells are squares or hexagons.

const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
const times = (a, factor) => [a[0] * factor, a[1] * factor];
const distance = (a, b) => Math.hypot(...minus(a, b));

function posed([x, y], { turns, mirrored }, sides) {
  const angle = (2 * Math.PI * turns) / sides;
  const across = mirrored ? -x : x;
  return [across * Math.cos(angle) - y * Math.sin(angle), across * Math.sin(angle) + y * Math.cos(angle)];
}

// Every way for the piece to lie on the board, as {pose, at, cells}; `cells` are the board's numbers.
function placementsOf(piece, board) {
  const key = ([x, y]) => `${Math.round(2 * x)},${Math.round(2 * y)}`;
  const rowHeight = board.sides === 6 ? Math.sqrt(3) / 2 : 1;
  const place = ([x, y]) => key([x, y / rowHeight]);
  const numbers = new Map(board.cells.map((point, number) => [place(point), number]));
  const placements = [];
  for (const mirrored of piece.flips ? [false, true] : [false]) {
    for (let turns = 0; turns < board.sides; turns++) {
      const pose = { turns, mirrored };
      const points = piece.cells.map((point) => posed(point, pose, board.sides));
      for (const anchor of board.cells) {
        const at = minus(anchor, points[0]);
        const cells = points.map((point) => numbers.get(place(plus(point, at))));
        if (!cells.includes(undefined)) placements.push({ pose, at, cells: cells.sort((a, b) => a - b) });
      }
    }
  }
  return placements;
}

const samePose = (a, b, sides) => a.mirrored === b.mirrored && (a.turns - b.turns) % sides === 0;
