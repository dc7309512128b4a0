// Turns pointers and keys into moves.

import { distance, least, minus, plus, posed, times } from "./geometry.mjs";

const TAP_PIXELS = 6;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Input {
  // `actions` has move(piece, spot), select(piece), tell(key), hint, undo, redo and help.
  constructor(stage, actions) {
    Object.assign(this, { stage, actions, grip: null });
    const on = (type, listener) => stage.root.addEventListener(type, listener, { passive: false });
    on("pointerdown", (event) => this.grab(event));
    on("pointermove", (event) => this.drag(event));
    for (const type of ["pointerup", "pointercancel"]) on(type, (event) => this.release(event));
    // A browser that takes a quick drag for a fling spends the next tap on stopping it.
    for (const type of ["touchstart", "mousedown", "contextmenu"]) on(type, (event) => event.preventDefault());
    const pieceOf = (event) => stage.game.pieces[stage.buttons.indexOf(event.target.closest(".piece"))];
    on("focusin", (event) => this.grip || actions.select(pieceOf(event)));
    // Enter, the space bar or a screen reader: a click without a pointer.
    on("click", (event) => event.detail || this.activate(pieceOf(event)));
    addEventListener("keydown", (event) => this.press(event));
  }

  pixelOf(event) {
    const { x, y } = this.stage.root.getBoundingClientRect();
    return [event.clientX - x, event.clientY - y];
  }

  grab(event) {
    const { stage } = this;
    if (!event.isPrimary) return stage.held && this.rotate();
    this.cancel();
    const pixel = this.pixelOf(event);
    const piece = stage.pieceAt(pixel);
    if (!piece) return event.button === 0 && this.aim(stage.pointOf(pixel));
    const again = piece === stage.selected;
    this.actions.select(piece);
    stage.buttons[piece.index].focus({ preventScroll: true });
    if (event.button === 2) this.flip();
    if (event.button !== 0) return;
    const { centre, scale } = stage.place(piece);
    const offset = times(minus(pixel, centre), 1 / (scale * stage.layout.zoom));
    this.grip = { offset, again, id: event.pointerId, start: pixel };
    stage.root.setPointerCapture(event.pointerId);
  }

  drag(event) {
    const { stage, grip } = this;
    if (grip?.id !== event.pointerId) return;
    const pixel = this.pixelOf(event);
    if (!stage.held && distance(grip.start, pixel) <= TAP_PIXELS) return;
    stage.held = { ...stage.spot(stage.selected), at: minus(stage.pointOf(pixel), grip.offset), cells: null };
    stage.draw();
  }

  release(event) {
    const { grip } = this;
    const { held, selected, game } = this.stage;
    if (grip?.id !== event.pointerId) return;
    this.cancel();
    if (event.type === "pointercancel") this.stage.draw();
    else if (held) this.actions.move(selected, held);
    else if (grip.again && !game.spot(selected).cells) this.rotate();
  }

  // Ends a drag as if it had not begun.
  cancel() {
    this.grip = this.stage.held = null;
  }

  // A tap on a free cell brings the selected piece there, and one beside the board sends it back: no need to drag.
  aim(point) {
    const { game, selected: piece } = this.stage;
    const cell = least([...game.board.cells.keys()], (cell) => distance(game.board.cells[cell], point));
    if (!piece || game.spot(piece).cells) return;
    if (distance(game.board.cells[cell], point) > Math.SQRT1_2) return this.putBack();
    const covering = game.vacancies(piece, game.spot(piece)).filter(({ cells }) => cells.includes(cell));
    const spot = least(covering, ({ at }) => distance(at, point));
    this.actions.move(piece, spot ?? game.aligned(piece, { ...game.spot(piece), at: point }));
  }

  activate(piece) {
    if (piece && piece === this.stage.selected) this.rotate();
    else if (piece) this.actions.select(piece);
  }

  rotate(turns = 1) {
    this.repose({ turns, mirrored: false }, (spot) => ({ turns: spot.turns + turns }));
  }

  // Left to right as the player sees it, whichever way the piece is turned.
  flip() {
    const { selected: piece, game } = this.stage;
    if (piece && !piece.chiral) return this.actions.tell(piece.flips ? "symmetric" : "oneSided");
    const half = game.board.sides / 2;
    // The same as -turns, give or take whole turns, but nearest to `turns`, so that the piece does not spin.
    const opposite = (turns) => 2 * half * Math.round(turns / half) - turns;
    this.repose({ turns: 0, mirrored: true }, (spot) => ({ turns: opposite(spot.turns), mirrored: !spot.mirrored }));
  }

  // A piece in the hand turns about the point where it is held.
  repose(motion, change) {
    const { stage, grip } = this;
    if (!stage.selected) return this.actions.tell("selectFirst");
    const spot = { ...stage.spot(stage.selected), ...change(stage.spot(stage.selected)) };
    if (grip) {
      const offset = posed(grip.offset, motion, stage.game.board.sides);
      if (stage.held) stage.held = { ...spot, at: minus(plus(spot.at, grip.offset), offset) };
      Object.assign(grip, { offset, again: false });
    }
    if (stage.held) stage.draw();
    else this.actions.move(stage.selected, spot);
  }

  // One cell in a direction, starting from the middle of the board.
  step([x, y]) {
    const { selected: piece, game } = this.stage;
    if (!piece) return this.actions.tell("selectFirst");
    const [spot, [left, top, width, height]] = [game.spot(piece), game.board.box];
    const stride = game.board.sides === 6 && y ? [y / 2, (y * Math.sqrt(3)) / 2] : [x, y];
    const at = spot.at ? plus(game.aligned(piece, spot).at, stride) : [left + width / 2, top + height / 2];
    this.actions.move(piece, { ...spot, at });
  }

  putBack() {
    const { selected: piece, game } = this.stage;
    if (piece) this.actions.move(piece, { ...game.spot(piece), at: null });
  }

  press(event) {
    if (event.key === "Tab") this.stage.sortButtons();
    const action = event.altKey || document.querySelector("dialog[open]") ? null : this.actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  actionOf({ key, code, shiftKey, ctrlKey, metaKey, target }) {
    const { undo, redo, hint, help } = this.actions;
    // On a keyboard without Latin letters, the key's place counts.
    const letter = (/^[^\0-\x7f]$/.test(key) ? code.replace("Key", "") : key).toLowerCase();
    const history = { z: shiftKey ? redo : undo, y: redo };
    if (ctrlKey || metaKey) return history[letter];
    // Typing finds a month in its list. In the list of sets it would only leave the game.
    if (target.closest?.("#date")) return null;
    const letters = { ...history, r: () => this.rotate(shiftKey ? -1 : 1), f: () => this.flip(), h: hint, "?": help };
    if (letters[letter] || target instanceof HTMLSelectElement) return letters[letter];
    if (ARROWS[key]) return () => this.step(ARROWS[key]);
    return ["Backspace", "Delete"].includes(key) ? () => this.putBack() : null;
  }
}
