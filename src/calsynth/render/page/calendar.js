// A date is one label of each of the board's groups.

function todayOn(board, now = new Date()) {
  const numbers = new Map([
    ["month", now.getMonth() + 1],
    ["day", now.getDate()],
    ["weekday", now.getDay() || 7],
  ]);
  const half = now.getHours() < 12 ? "am" : "pm";
  return board.groups.map(({ name, labels, numbers: own }) => {
    const label = labels[own.indexOf(numbers.get(name))] ?? labels.find((label) => label.toLowerCase() === half);
    return label ?? labels[0];
  });
}

// Reads a date such as "Mar 14". Whatever it does not name on this board is taken from today.
function dateOn(board, text) {
  const words = text.toLowerCase().split(/\s+/);
  const today = todayOn(board);
  return board.groups.map(
    ({ labels }, group) => labels.find((label) => words.includes(label.toLowerCase())) ?? today[group],
  );
}

const openCells = (board, date) => board.groups.map(({ labels, cells }, group) => cells[labels.indexOf(date[group])]);
