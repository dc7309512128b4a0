// The controls, the address, hints and the win.

const THINKING_SLICE_MS = 25;
const LONGEST_THINKING_MS = 20000;

const data = JSON.parse(byId("data").textContent);
const stage = new Stage(data.cell, moved);
let game, setIndex, date, round;
let thinking = null;

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function say(message) {
  byId("status").textContent = message;
}

function listSets() {
  const entries = data.sets.map((set, index) => ({ ...set, index }));
  const ranked = entries.filter((set) => set.difficulty !== null).sort((a, b) => a.difficulty - b.difficulty);
  const differ = ranked.length > 1 && ranked[0].difficulty < ranked.at(-1).difficulty;
  const marks = new Map(
    differ
      ? [
          [ranked[0], "Easiest"],
          [ranked.at(-1), "Hardest"],
        ]
      : [],
  );
  for (const set of new Set([...marks.keys(), ...ranked, ...entries])) {
    const name = marks.has(set) ? `${marks.get(set)}: ${set.name}` : set.name;
    const figure =
      set.difficulty === null ? "" : ` · difficulty ${set.difficulty.toFixed(set.difficulty < 10 ? 1 : 0)}`;
    byId("set").add(new Option(name + figure, set.index));
  }
  byId("set").hidden = entries.length < 2;
}

function listDates(board) {
  const lists = board.groups.map(({ name, labels }) => {
    const list = document.createElement("select");
    list.setAttribute("aria-label", name);
    list.append(...labels.map((label) => new Option(label, label)));
    return list;
  });
  byId("date").replaceChildren(...lists);
  byId("today").hidden = !lists.length;
}

function start(index, dateText) {
  if (index !== setIndex) {
    setIndex = index;
    game = new Game(data.boards[data.sets[index].board], data.sets[index]);
    byId("set").value = index;
    byId("flip").hidden = !game.pieces.some((piece) => piece.flips);
    listDates(game.board);
    stage.show(game);
  }
  date = dateOn(game.board, dateText);
  date.forEach((label, group) => (byId("date").children[group].value = label));
  game.leaveOpen(openCells(game.board, date));
  round = { hints: 0, began: null, won: game.won };
  refresh();
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const index = Number(address.get("set")) - 1;
  start(data.sets[index] ? index : Number(byId("set").options[0].value), address.get("date") ?? "");
}

function choose(index, dateText) {
  start(index, dateText);
  history.replaceState(null, "", `#${new URLSearchParams({ set: index + 1, date: date.join(" ") })}`);
}

function moved() {
  round.began ??= Date.now();
  refresh();
}

function refresh() {
  thinking = null;
  stage.draw();
  document.body.classList.toggle("won", game.won);
  if (game.won && !round.won) stage.celebrate();
  round.won = game.won;
  say(situation());
}

function situation() {
  const name = date.join(" ");
  if (game.won) {
    const seconds = Math.round((Date.now() - (round.began ?? Date.now())) / 1000);
    const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    return `Solved${name && ` ${name}`} in ${time}, with ${round.hints ? plural(round.hints, "hint") : "no hints"}!`;
  }
  if (stage.selected?.at && !stage.selected.covers && !stage.grip)
    return "It does not fit here. Rotate it, flip it or move it.";
  if (game.placed.length) return `${plural(game.pieces.length - game.placed.length, "piece")} to go.`;
  if (game.board.impossible.includes(name)) return `No year has ${name}, but you may try it.`;
  return `Drag the pieces to cover ${name ? `all but ${name}` : "the board"}.`;
}

// Works in slices, and stops if the position changes meanwhile.
async function giveHint() {
  if (game.won || thinking || stage.grip) return;
  const search = (thinking = game.advice());
  const began = performance.now();
  let step = search.next();
  for (let pause = began + THINKING_SLICE_MS; !step.done; step = search.next()) {
    if (performance.now() < pause) continue;
    say("Thinking…");
    await new Promise((resume) => setTimeout(resume));
    if (thinking !== search) return;
    if (stage.grip) return refresh();
    if (performance.now() > began + LONGEST_THINKING_MS) {
      thinking = null;
      return say("No hint was found in time.");
    }
    pause = performance.now() + THINKING_SLICE_MS;
  }
  thinking = null;
  if (step.value) follow(step.value);
  else say(`These pieces cannot solve ${date.join(" ") || "this board"}.`);
}

function follow({ kept, rest }) {
  round.hints++;
  const wrong = game.placed.length - kept.length;
  for (const piece of rest.keys()) game.lift(piece);
  if (!wrong) {
    const [piece] = [...rest.keys()].sort((a, b) => b.cells.length - a.cells.length);
    game.place(piece, rest.get(piece));
    stage.selected = piece;
  }
  moved();
  if (wrong) say(`That was a dead end, so the last ${wrong > 1 ? plural(wrong, "piece") : "piece"} went back.`);
}

function clear() {
  stage.grip = null;
  for (const piece of game.pieces) game.lift(piece);
  start(setIndex, date.join(" "));
}

const KEYS = new Map([
  ["r", (event) => stage.rotate(event.shiftKey ? -1 : 1)],
  ["f", () => stage.flip()],
  ["h", giveHint],
  ["arrowleft", () => stage.step([-1, 0])],
  ["arrowright", () => stage.step([1, 0])],
  ["arrowup", () => stage.step([0, -1])],
  ["arrowdown", () => stage.step([0, 1])],
  ["backspace", () => stage.putBack()],
  ["delete", () => stage.putBack()],
]);

addEventListener("keydown", (event) => {
  const action = KEYS.get(event.key.toLowerCase());
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
  event.preventDefault();
  action(event);
});
addEventListener("hashchange", readAddress);
byId("set").onchange = () => choose(Number(byId("set").value), date.join(" "));
byId("date").onchange = () => choose(setIndex, [...byId("date").children].map((list) => list.value).join(" "));
byId("today").onclick = () => choose(setIndex, "");
byId("rotate").onclick = () => stage.rotate();
byId("flip").onclick = () => stage.flip();
byId("hint").onclick = giveHint;
byId("clear").onclick = clear;

listSets();
readAddress();
