// Completes a position, for hints. It is a generator so that the page can breathe, or give up, between steps.

// Returns a Map from each of the pieces to its placement, or null if they cannot cover exactly the `free` cells.
function* completion(pieces, free) {
  const kinds = new Map();
  for (const piece of pieces) kinds.set(piece.kind, [...(kinds.get(piece.kind) ?? []), piece]);
  const options = [...kinds.values()]
    .sort((a, b) => b[0].cells.length - a[0].cells.length)
    .flatMap((twins) => {
      const distinct = new Map(twins[0].placements.map(({ cells }) => [cells.join(), cells]));
      return [...distinct.values()].filter((cells) => cells.every((cell) => free.has(cell))).map((cells) => ({ twins, cells }));
    });
  const chosen = new Map();

  function* search(fitting, uncovered) {
    if (!uncovered.length) return true;
    yield;
    const counts = [];
    for (const { cells } of fitting) for (const cell of cells) counts[cell] = (counts[cell] ?? 0) + 1;
    const tightest = uncovered.reduce((best, cell) => ((counts[cell] ?? 0) < (counts[best] ?? 0) ? cell : best));
    const placeable = new Set(fitting.map(({ twins }) => twins));
    if ([...kinds.values()].some((twins) => twins.length && !placeable.has(twins))) return false;
    for (const { twins, cells } of fitting.filter((option) => option.cells.includes(tightest))) {
      const piece = twins.pop();
      const clear = (cell) => !cells.includes(cell);
      if (yield* search(fitting.filter((other) => other.twins.length && other.cells.every(clear)), uncovered.filter(clear))) {
        chosen.set(piece, piece.placements.find((placement) => placement.cells.join() === cells.join()));
        return true;
      }
      twins.push(piece);
    }
    return false;
  }

  return (yield* search(options, [...free])) ? chosen : null;
}
