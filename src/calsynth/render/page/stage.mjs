// Draws the board and the pieces, and knows what lies under a point. It changes no game.

import { distance, least, minus, plus, pointsOf, spanOf, times } from "./geometry.mjs";
import { layoutOf } from "./layout.mjs";

const REACH_PIXELS = 22;

export const byId = (id) => document.getElementById(id);
const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);

function setBox(element, box) {
  const [left, top, width, height] = box.map((length) => `${length}px`);
  Object.assign(element.style, { left, top, width, height });
}

export class Stage {
  // `cell` is the drawings' unit.
  constructor(cell, say) {
    Object.assign(this, { cell, say, root: byId("stage"), selected: null });
    this.held = null; // While a piece is dragged, its spot. The game hears of it when it is let go.
    new ResizeObserver(() => this.arrange()).observe(this.root);
  }

  show(game) {
    const samePieces = game.pieces === this.game?.pieces;
    Object.assign(this, { game, selected: null, held: null });
    if (samePieces) return;
    byId("board").innerHTML = game.board.svg; // Written, and escaped, by calsynth.
    byId("board").setAttribute("viewBox", game.board.box.map((length) => length * this.cell).join(" "));
    this.buttons = game.pieces.map((piece) => this.button(piece));
    byId("pieces").replaceChildren(...this.buttons);
    this.arrange();
  }

  button(piece) {
    const button = Object.assign(fromTemplate("piece"), { id: `piece-${piece.index}` });
    const drawing = button.querySelector("g");
    drawing.innerHTML = piece.svg;
    const mark = (id, point) => {
      const element = fromTemplate(id).firstElementChild;
      element.setAttribute("transform", `translate(${times(point, this.cell)})`);
      return element;
    };
    if (piece.chiral)
      drawing.append(
        mark(
          "flip-mark",
          least(piece.cells, (point) => Math.hypot(...point)),
        ),
      );
    drawing.append(...piece.cells.map((point) => mark("clash-mark", point)));
    return button;
  }

  arrange() {
    if (!this.game) return;
    const { board, pieces } = this.game;
    const spans = pieces.map((piece) => spanOf(piece, board.sides));
    const [size, { clientWidth, clientHeight }] = [board.box.slice(2), this.root];
    this.layout = layoutOf(size, spans, [clientWidth, clientHeight]) ?? layoutOf(size, spans, [800, 600]);
    const { zoom, corner, tray } = this.layout;
    setBox(byId("board"), [...corner, ...times(size, zoom)]);
    setBox(byId("tray"), tray);
    setBox(byId("result"), tray);
    this.root.classList.add("still");
    this.draw();
    this.root.getBoundingClientRect(); // Applies the new places before transitions come back.
    this.root.classList.remove("still");
  }

  spot(piece) {
    return (piece === this.selected && this.held) || this.game.spot(piece);
  }

  // Between the board's units and the stage's pixels.
  pixelOf(point) {
    return plus(this.layout.corner, times(minus(point, this.game.board.box), this.layout.zoom));
  }

  pointOf(pixel) {
    return plus(this.game.board.box, times(minus(pixel, this.layout.corner), 1 / this.layout.zoom));
  }

  // Where a piece is drawn: its centre in pixels, and its size as a share of that on the board.
  place(piece, spot = this.spot(piece)) {
    return spot.at ? { centre: this.pixelOf(spot.at), scale: 1 } : this.layout.slots[piece.index];
  }

  // By where the pieces belong, not by where they are on their way there, so a tap during a slide is not lost.
  pieceAt(pixel) {
    const { pieces, board } = this.game;
    const point = this.pointOf(pixel);
    const gap = (piece) => {
      const spot = this.spot(piece);
      if (spot.at) return Math.min(...pointsOf(piece, spot, board.sides).map((cell) => distance(cell, point)));
      const { centre, side } = this.place(piece);
      return minus(pixel, centre).every((length) => Math.abs(length) <= side / 2) ? 0 : Infinity;
    };
    // A piece reaches beyond its edge, but not into a free cell where the selected one may be wanted.
    const aiming = this.selected && !this.spot(this.selected).cells;
    const cell = least([...board.cells.keys()], (cell) => distance(board.cells[cell], point));
    const onFreeCell = !this.game.position.some(({ cells }) => cells?.includes(cell));
    const reach = aiming && onFreeCell ? 0.5 : Math.max(Math.SQRT1_2, REACH_PIXELS / this.layout.zoom);
    const loose = pieces.filter((piece) => !this.spot(piece).cells && gap(piece) < 0.6);
    const nearest = loose.includes(this.selected) ? this.selected : least(loose.length ? loose : pieces, gap);
    return loose.length || gap(nearest) <= reach ? nearest : null;
  }

  draw() {
    const { game, selected, held } = this;
    byId("board")
      .querySelectorAll(".cell")
      .forEach((cell, number) => cell.classList.toggle("lit", game.open.includes(number)));
    for (const piece of game.pieces) {
      const [button, spot] = [this.buttons[piece.index], this.spot(piece)];
      const where = spot === held ? "held" : spot.cells ? "placed" : spot.at ? "loose" : "waiting";
      const obstacles = where === "loose" ? game.obstacles(piece) : [];
      button.className = `piece ${where}${piece === selected ? " selected" : ""}`;
      button.setAttribute("aria-label", this.describe(piece, spot));
      button.querySelectorAll(".clash").forEach((mark, cell) => mark.classList.toggle("on", Boolean(obstacles[cell])));
      this.put(button, piece, spot);
    }
    const landing = held && game.landing(selected, held);
    const ghost = byId("ghost");
    ghost.replaceChildren(...(landing?.cells ? [this.buttons[selected.index].firstElementChild.cloneNode(true)] : []));
    if (landing?.cells) this.put(ghost, selected, landing);
  }

  put(element, piece, spot) {
    const { centre, scale } = this.place(piece, spot);
    const { side } = this.layout.slots[piece.index];
    setBox(element, [-side / 2, -side / 2, side, side]);
    element.style.transform = `translate(${centre[0]}px, ${centre[1]}px)`;
    const [size, angle] = [(scale * this.layout.zoom) / this.cell, spot.turns / this.game.board.sides];
    element.querySelector("g").style.transform =
      `scale(${size}) rotate(${angle}turn) scaleX(${spot.mirrored ? -1 : 1})`;
  }

  describe(piece, { at, cells }) {
    const labels = cells?.map((cell) => this.game.board.labels[cell] ?? "·").join(" ");
    const name = this.say("piece", { number: piece.index + 1, n: piece.cells.length });
    const where = this.say(cells ? "covers" : at ? "loose" : "inTray", { labels });
    return [name, ...(piece.chiral ? [this.say("chiral")] : []), where].join(", ");
  }

  // While a piece has the focus, it is the one that the keys move.
  joinFocusAndSelection() {
    const focused = this.game.pieces[this.buttons.indexOf(document.activeElement)];
    if (focused && !this.game.won) this.selected ??= focused;
    if (focused && this.selected) this.buttons[this.selected.index].focus({ preventScroll: true });
  }

  // Puts the buttons in reading order, the board before the tray. The focused one stays, or it would lose the focus.
  sortButtons() {
    const rank = (piece) => [Number(!this.spot(piece).at), ...[...this.place(piece).centre].reverse().map(Math.round)];
    const order = [...this.game.pieces].sort(
      (a, b) =>
        rank(a)
          .map((x, i) => x - rank(b)[i])
          .find(Boolean) ?? 0,
    );
    const buttons = order.map((piece) => this.buttons[piece.index]);
    const fixed = Math.max(0, buttons.indexOf(document.activeElement));
    buttons[fixed].before(...buttons.slice(0, fixed));
    buttons[fixed].after(...buttons.slice(fixed + 1));
  }

  celebrate() {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const colours = [...byId("pieces").querySelectorAll(".body")].map((body) => body.getAttribute("fill"));
    const [width, height] = times(this.game.board.box.slice(2), this.layout.zoom);
    const [left, top] = this.layout.corner;
    const at = (x, y, turns) =>
      `translate(${left + width * (0.5 + x)}px, ${top + height * (0.5 + y)}px) rotate(${turns}turn)`;
    for (let count = 0; count < 70; count++) {
      const scrap = Object.assign(document.createElement("span"), { className: "confetti" });
      const [reach, angle] = [0.2 + Math.random() * 0.5, Math.random() * 2 * Math.PI];
      const [x, y] = times([Math.cos(angle), Math.sin(angle)], reach);
      const frames = [
        { transform: at(0, 0, 0), opacity: 1, easing: "ease-out" },
        { transform: at(x, y - 0.1, x * 2), opacity: 1, easing: "ease-in", offset: 0.35 },
        { transform: at(x * 1.2, y + 0.4, x * 5), opacity: 0 },
      ];
      scrap.style.background = colours[count % colours.length];
      this.root.append(scrap);
      scrap.animate(frames, 1300 + Math.random() * 700).onfinish = () => scrap.remove();
    }
  }
}
