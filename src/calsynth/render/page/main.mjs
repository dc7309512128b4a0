// Joins the state to the document: the controls, the address, the clock, and searches that run between frames.

import { drawCalendar } from "./calendar.mjs";
import { Input } from "./input.mjs";
import { Saves } from "./saves.mjs";
import { advice, completion } from "./solver.mjs";
import { Stage, byId } from "./stage.mjs";
import { State } from "./state.mjs";
import { clockText, hintsText, shareText, situation, translator } from "./words.mjs";

const SLICE_MS = 12;
const LONGEST_SEARCH_MS = 20000;
const LONGEST_TICK_MS = 5000; // A longer gap between ticks means that the machine slept.

const data = JSON.parse(byId("data").textContent);
const say = translator(data);
const state = new State(data, new Saves(() => localStorage), () => new Date());
const stage = new Stage(data.cell, say);
const solvable = new Map(); // By the game's key, once a search has told.
let [lastTick, hinting] = [Date.now(), null];

const actions = {
  move: (piece, spot) => play((game) => game.move(piece, spot)),
  undo: () => play((game) => game.undo()),
  redo: () => play((game) => game.redo()),
  help: () => byId("help").showModal(),
  tell: (key, values) => (byId("status").textContent = say(key, values)),
  select(piece) {
    stage.selected = piece;
    refresh();
  },
  hint,
};
const input = new Input(stage, actions);

function tick() {
  const gap = Date.now() - lastTick;
  lastTick += gap;
  const playing = !document.hidden && !document.querySelector("dialog[open]") && solvable.get(state.key) !== false;
  if (playing) state.game.spend(Math.max(0, Math.min(gap, LONGEST_TICK_MS)));
  byId("clock").textContent = clockText(state.game.result?.seconds ?? state.game.elapsed / 1000);
}

function play(change) {
  const wasWon = state.game.won;
  tick();
  if (stage.held) input.cancel();
  state.play(change);
  if (state.game.won && !wasWon) {
    input.cancel();
    stage.selected = null;
    stage.celebrate();
  }
  if (state.game.won || wasWon) showTally();
  refresh();
}

function refresh() {
  const { game } = state;
  stage.joinFocusAndSelection();
  const enabled = {
    undo: game.past.length,
    redo: game.future.length,
    rotate: stage.selected,
    flip: stage.selected?.chiral,
    hint: !game.won && solvable.get(state.key) !== false,
    clear: game.position.some(({ at }) => at),
  };
  // Not `disabled`, which would drop the focus and could not say why.
  for (const [id, on] of Object.entries(enabled)) byId(id).setAttribute("aria-disabled", !on);
  document.body.classList.toggle("won", game.won);
  document.body.classList.toggle("unsolvable", solvable.get(state.key) === false);
  byId("result").hidden = !game.won;
  const status = situation(say, state, stage.selected, solvable.get(state.key));
  if (byId("status").textContent !== status) byId("status").textContent = status;
  if (state.troubles.length)
    notify(
      state.troubles
        .splice(0)
        .map((trouble) => say(...trouble))
        .join("\n"),
    );
  stage.draw();
}

function notify(text) {
  byId("notice").hidden = !text;
  byId("notice-text").textContent = text;
}

function showTally() {
  const { result } = state.game;
  const n = state.tally().streak;
  byId("streak").textContent = n || "";
  if (!result) return;
  const figures = [clockText(result.seconds), hintsText(say, result.hints)];
  if (n > 1 && state.date.day === state.today) figures.push(say("inARow", { n }));
  byId("figures").textContent = figures.join(" · ");
  byId("share-label").textContent = say("share");
  tick();
}

// Leaves the game for the one that `choose` opens.
function go(choose) {
  tick();
  state.save();
  notify("");
  choose();
  enter();
}

function enter() {
  const { game, key, board, date } = state;
  input.cancel();
  if (board !== stage.game?.board) listDates(board);
  date.cells.forEach((cell, index) => (byId("date").children[index].value = cell));
  byId("set").value = data.sets.indexOf(state.set);
  byId("flip").hidden = !game.pieces.some((piece) => piece.chiral);
  try {
    history.replaceState(null, "", location.href.split("#")[0] + (state.address() && `#${state.address()}`));
  } catch {
    // A sandboxed frame has no address to keep.
  }
  stage.show(game);
  tick();
  showTally();
  refresh();
  if (solvable.has(key) || game.result) return;
  inSlices(completion(...game.remainder([])), () => state.game === game).then((found) => {
    if (found !== undefined) solvable.set(key, Boolean(found));
    if (found === null) refresh();
  });
}

function listDates({ slots }) {
  const lists = slots.map(({ name, meaning, labels, cells }, index) => {
    const list = document.createElement("select");
    list.setAttribute("aria-label", meaning in data.words ? say(meaning) : name);
    list.append(...labels.map((label, place) => new Option(label, cells[place])));
    list.onchange = () => go(() => state.chooseCell(index, Number(list.value)));
    return list;
  });
  byId("date").replaceChildren(...lists);
}

// The search's result, or undefined if it took too long or is no longer `wanted`.
async function inSlices(search, wanted) {
  for (let spent = 0; spent < LONGEST_SEARCH_MS && wanted(); spent += SLICE_MS) {
    for (const pause = performance.now() + SLICE_MS; performance.now() < pause;) {
      const { done, value } = search.next();
      if (done) return value;
    }
    await new Promise((resume) => setTimeout(resume));
  }
}

async function hint() {
  const { game, key } = state;
  const { position } = game;
  if (game.won || hinting === position || stage.held) return;
  if (solvable.get(key) === false) return refresh();
  const wanted = () => state.game.position === position && !stage.held;
  hinting = position;
  const slow = setTimeout(() => wanted() && actions.tell("thinking"), 150);
  const found = await inSlices(advice(game), wanted);
  clearTimeout(slow);
  if (hinting === position) hinting = null;
  if (!wanted()) return;
  if (found === undefined) return actions.tell("tooHard");
  solvable.set(key, Boolean(found));
  input.cancel();
  play(() => (stage.selected = found && game.hint(found)));
  if (found?.wrong.length) actions.tell("deadEnd", { n: found.wrong.length });
}

async function share() {
  const text = shareText(say, state, location.protocol.startsWith("http") && location.origin + location.pathname);
  try {
    if (navigator.share && matchMedia("(pointer: coarse)").matches) return await navigator.share({ text });
    await navigator.clipboard.writeText(text);
    byId("share-label").textContent = say("copied");
  } catch (error) {
    if (error.name === "AbortError") return;
    notify(text);
    getSelection().selectAllChildren(byId("notice-text"));
  }
}

function showCalendar() {
  drawCalendar(say, state, state.date.day ?? state.today, (day) => {
    byId("calendar").close();
    go(() => state.chooseDay(day));
  });
  byId("calendar").showModal();
}

function catchUp() {
  lastTick = Date.now();
  state.reopen();
  enter();
}

const buttons = {
  undo: actions.undo,
  redo: actions.redo,
  hint,
  share,
  rotate: () => input.rotate(),
  flip: () => input.flip(),
  clear: () => play((game) => game.clear()),
  today: () => go(() => state.chooseDay(state.today)),
  "show-calendar": showCalendar,
  "show-help": actions.help,
  dismiss: () => notify(""),
};
for (const [id, action] of Object.entries(buttons)) byId(id).onclick = () => action();
for (const dialog of document.querySelectorAll("dialog"))
  dialog.onclick = ({ target }) => (target === dialog || target.closest(".close")) && dialog.close();
for (const [index, { name, rank, pieces }] of data.sets.entries()) {
  const parts = [name, say("pieces", { n: pieces.length }), ...(rank ? [say(rank)] : [])];
  byId("set").add(new Option(parts.join(" · "), index));
}
byId("set").hidden = data.sets.length < 2;
byId("set").onchange = () => go(() => state.chooseSet(data.sets[byId("set").value]));

addEventListener("hashchange", () => go(() => state.openAddress(location.hash.slice(1))));
addEventListener("storage", ({ key }) => key?.endsWith(state.key) && catchUp());
addEventListener("pagehide", () => document.hidden || state.save());
document.addEventListener("visibilitychange", () => (document.hidden ? state.save() : catchUp()));
state.openAddress(location.hash.slice(1));
enter();
setInterval(() => (state.isStale ? go(() => state.reopen()) : tick()), 250);
