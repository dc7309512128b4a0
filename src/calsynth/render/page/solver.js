// Completes a position, for hints. It is a generator so that the page can breathe, or give up, between steps.

// Returns a Map from each of the pieces to its placement, or null if they cannot cover exactly the `free` cells.
function* completion(pieces, free) {
  const kinds = new Map();
  for (const piece of pieces) kinds.set(piece.kind, [...(kinds.get(piece.kind) ?? []), piece]);
  const stock = [...kinds.values()].sort((a, b) => b[0].cells.length - a[0].cells.length);
  const options = stock.flatMap((twins) => {
    const distinct = new Map(twins[0].placements.map(({ cells }) => [cells.join(), cells]));
    const fitting = [...distinct.values()].filter((cells) => cells.every((cell) => free.has(cell)));
    return fitting.map((cells) => ({ twins, cells }));
  });
  const counts = new Int32Array(Math.max(0, ...free) + 1);
  const covered = new Uint8Array(counts.length);
  const clear = (cell) => !covered[cell];
  const chosen = new Map();

  function* search(fitting, uncovered) {
    if (!uncovered.length) return true;
    yield;
    counts.fill(0);
    for (const { cells } of fitting) for (const cell of cells) counts[cell]++;
    const tightest = uncovered.reduce((best, cell) => (counts[cell] < counts[best] ? cell : best));
    if (!counts[tightest]) return false;
    if (stock.some((twins) => twins.length && !fitting.some((option) => option.twins === twins))) return false;
    for (const { twins, cells } of fitting.filter((option) => option.cells.includes(tightest))) {
      const piece = twins.pop();
      for (const cell of cells) covered[cell] = 1;
      const stillFitting = fitting.filter((other) => other.twins.length && other.cells.every(clear));
      if (yield* search(stillFitting, uncovered.filter(clear))) {
        chosen.set(
          piece,
          piece.placements.find((placement) => placement.cells.join() === cells.join()),
        );
        return true;
      }
      for (const cell of cells) covered[cell] = 0;
      twins.push(piece);
    }
    return false;
  }

  return (yield* search(options, [...free])) ? chosen : null;
}
