// Where the board and the tray go, and each piece in the tray. Lengths are pixels, and boxes [x, y, width, height].

const TOUCH_TARGET = 44;
const LARGEST_CELL = 80;
const ENLARGED_CELL = 26;
const TRAY_PADDING = 4;
const SLOT_PADDING = 8;
const LARGEST_IN_TRAY = 0.8;

const total = (numbers) => numbers.reduce((a, b) => a + b, 0);

// Square slots in even rows, the largest first: a {centre, side} for each, or null if the box cannot hold them.
function shelved(sides, [left, top, width, height]) {
  const order = [...sides.keys()].sort((a, b) => sides[b] - sides[a]);
  const length = (row) => total(row.map((index) => sides[index]));
  const depth = (rows) => total(rows.map(([largest]) => sides[largest]));
  const rowsWithin = (limit) =>
    order.reduce((rows, index) => {
      if (rows.length && length(rows.at(-1)) + sides[index] <= limit) rows.at(-1).push(index);
      else rows.push([index]);
      return rows;
    }, []);
  let rows = rowsWithin(width);
  if (sides[order[0]] > width || depth(rows) > height) return null;
  for (let limit = width; limit > width / 2; limit -= 8) {
    const narrower = rowsWithin(limit);
    if (narrower.length === rows.length && depth(narrower) <= height) rows = narrower;
  }
  const slots = [];
  let y = top;
  for (const row of rows) {
    const rowHeight = sides[row[0]] + (height - depth(rows)) / rows.length;
    let x = left;
    for (const index of row) {
      const slotWidth = sides[index] + (width - length(row)) / row.length;
      slots[index] = { centre: [x + slotWidth / 2, y + rowHeight / 2], side: sides[index] };
      x += slotWidth;
    }
    y += rowHeight;
  }
  return slots;
}

// The board's corner and the tray, when the tray lies below the board or beside it, and both are centred.
function arrangement([boardWidth, boardHeight], zoom, [width, height], below) {
  const [wide, high, gap] = [boardWidth * zoom, boardHeight * zoom, zoom / (below ? 6 : 2.5)];
  if (below) {
    const [trayWidth, trayHeight] = [Math.min(width, 1.5 * wide), Math.min(height - high - gap, Math.max(high, 300))];
    const top = (height - high - gap - trayHeight) / 2;
    return {
      corner: [(width - wide) / 2, top],
      tray: [(width - trayWidth) / 2, top + high + gap, trayWidth, trayHeight],
    };
  }
  const [trayWidth, trayHeight] = [
    Math.min(width - wide - gap, Math.max(1.3 * wide, 400)),
    Math.min(height, Math.max(high, 300)),
  ];
  const left = (width - wide - gap - trayWidth) / 2;
  return {
    corner: [left, (height - high) / 2],
    tray: [left + wide + gap, (height - trayHeight) / 2, trayWidth, trayHeight],
  };
}

// The largest board that leaves room for the pieces, whose `spans` are in cells: {zoom, corner, tray, slots}.
// No slot is smaller than a finger, and a small piece is enlarged to suit; only a crowd makes slots smaller.
export function layoutOf(boardSize, spans, stageSize) {
  const fullZoom = Math.min(LARGEST_CELL, stageSize[0] / boardSize[0], stageSize[1] / boardSize[1]);
  for (let finger = TOUCH_TARGET; finger > 4; finger *= 0.8) {
    for (let zoom = fullZoom; zoom > fullZoom / 2; zoom *= 0.98) {
      for (const below of [true, false]) {
        const { corner, tray } = arrangement(boardSize, zoom, stageSize, below);
        const inner = tray.map((length, index) => length + (index < 2 ? 1 : -2) * TRAY_PADDING);
        const padding = (SLOT_PADDING * finger) / TOUCH_TARGET;
        const slotsAt = (scale) =>
          shelved(
            spans.map((span) => Math.max(finger, span * scale * zoom + padding)),
            inner,
          );
        // The tray gives way rather than let the board's cells become smaller than a finger.
        const leastScale = (zoom < TOUCH_TARGET + 2 ? 0.3 : below ? 0.4 : 0.6) * (finger / TOUCH_TARGET);
        if (!slotsAt(leastScale)) continue;
        let scale = LARGEST_IN_TRAY;
        while (!slotsAt(scale)) scale = Math.max(leastScale, scale - 0.02);
        const slots = slotsAt(scale).map((slot, index) => {
          const filling = (slot.side - padding) / spans[index] / zoom;
          return { ...slot, scale: Math.max(scale, Math.min(filling, ENLARGED_CELL / zoom)) };
        });
        return { zoom, corner, tray, slots };
      }
    }
  }
  return null;
}
