// Where the tray goes, and each piece in it. Boxes are [x, y, width, height], in cells.

const TRAY_GAP = 0.45;
const TRAY_PADDING = 0.15;
const LEAST_TRAY_SCALE = 0.45;

// The side of a square in which the piece can turn.
function slotSide(piece, sides) {
  const turned = [...Array(sides).keys()].flatMap((turns) =>
    piece.cells.flatMap((point) => posed(point, { turns }, sides)),
  );
  return 2 * Math.max(...turned.map(Math.abs)) + 1.3;
}

// Rows of slots in a box, as large as they can be: {scale, centres}.
function shelved(slots, [left, top, width, height]) {
  const order = [...slots.keys()].sort((a, b) => slots[b] - slots[a]);
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const length = (row) => sum(row.map((index) => slots[index]));
  const rowsWithin = (limit) =>
    order.reduce((rows, index) => {
      if (rows.length && length(rows.at(-1)) + slots[index] <= limit) rows.at(-1).push(index);
      else rows.push([index]);
      return rows;
    }, []);
  const depth = (rows) => sum(rows.map(([largest]) => slots[largest]));
  const scaleOf = (rows) => Math.min(0.85, width / Math.max(...rows.map(length)), height / depth(rows));
  let rows = rowsWithin(0);
  for (let limit = 1; limit < sum(slots) + 1; limit += 0.5) {
    if (scaleOf(rowsWithin(limit)) > scaleOf(rows)) rows = rowsWithin(limit);
  }
  const scale = scaleOf(rows);
  const centres = [];
  const rowGap = (height - scale * depth(rows)) / rows.length;
  let y = top;
  for (const row of rows) {
    const gap = (width - scale * length(row)) / row.length;
    const rowHeight = scale * slots[row[0]] + rowGap;
    let x = left;
    for (const index of row) {
      const slotWidth = scale * slots[index] + gap;
      centres[index] = [x + slotWidth / 2, y + rowHeight / 2];
      x += slotWidth;
    }
    y += rowHeight;
  }
  return { scale, centres };
}

// The tray lies below the board or beside it, whichever leaves the board larger on a stage of this many pixels.
function layoutOf(game, pixelsWide, pixelsHigh) {
  const [left, top, width, height] = game.board.box;
  const slots = game.pieces.map((piece) => slotSide(piece, game.board.sides));
  const leastArea = 1.15 * LEAST_TRAY_SCALE ** 2 * slots.reduce((area, side) => area + side ** 2, 0);
  const below = Math.min(pixelsWide / width, pixelsHigh / (height + TRAY_GAP + leastArea / width));
  const beside = Math.min(pixelsHigh / height, pixelsWide / (width + TRAY_GAP + (2 * leastArea) / height));
  const zoom = Math.max(1, Math.min(Math.max(below, beside), 76));
  let tray, view;
  if (below > beside) {
    const trayWidth = Math.min(pixelsWide / zoom, 1.5 * width);
    const trayHeight = Math.max(1, Math.min(pixelsHigh / zoom - height - TRAY_GAP, height));
    tray = [left + (width - trayWidth) / 2, top + height + TRAY_GAP, trayWidth, trayHeight];
    view = [tray[0], top, trayWidth, height + TRAY_GAP + trayHeight];
  } else {
    tray = [
      left + width + TRAY_GAP,
      top,
      Math.max(1, Math.min(pixelsWide / zoom - width - TRAY_GAP, 1.5 * width)),
      height,
    ];
    view = [left, top, width + TRAY_GAP + tray[2], height];
  }
  const [viewWidth, viewHeight] = [pixelsWide / zoom, pixelsHigh / zoom];
  view = [view[0] - (viewWidth - view[2]) / 2, view[1] - (viewHeight - view[3]) / 2, viewWidth, viewHeight];
  const inner = [
    tray[0] + TRAY_PADDING,
    tray[1] + TRAY_PADDING,
    tray[2] - 2 * TRAY_PADDING,
    tray[3] - 2 * TRAY_PADDING,
  ];
  return { view, tray, slots, ...shelved(slots, inner) };
}
