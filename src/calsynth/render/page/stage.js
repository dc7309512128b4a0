// Draws a game, and lets pointers and keys move its pieces.

const TAP_PIXELS = 6;
const byId = (id) => document.getElementById(id);

const svgElement = (tag, attributes) =>
  withAttributes(document.createElementNS(byId("stage").namespaceURI, tag), attributes);

function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

class Stage {
  // `cell` is the drawings' unit. `moved` is called after each move by the player.
  constructor(cell, moved) {
    Object.assign(this, { cell, moved, root: byId("stage") });
    this.root.addEventListener("pointermove", (event) => this.drag(event));
    this.root.addEventListener("pointerup", (event) => this.release(event));
    this.root.addEventListener("pointercancel", (event) => this.release(event));
    this.root.addEventListener("contextmenu", (event) => event.preventDefault());
    new ResizeObserver(() => this.arrange()).observe(this.root.parentNode);
  }

  show(game) {
    Object.assign(this, { game, selected: null, grip: null });
    byId("board").innerHTML = game.board.svg; // Written, and escaped, by calsynth.
    this.elements = new Map(game.pieces.map((piece, index) => [piece, this.pieceElement(piece, index)]));
    byId("pieces").replaceChildren(...this.elements.values());
    this.arrange();
  }

  pieceElement(piece, index) {
    const name = `Piece ${index + 1}, ${piece.cells.length} cells`;
    const element = svgElement("g", {
      id: `piece-${index}`,
      class: "piece",
      tabindex: 0,
      role: "button",
      "aria-label": name,
    });
    const side = slotSide(piece, this.game.board.sides) * this.cell;
    const turned = svgElement("g", { class: "turned" });
    turned.innerHTML = piece.svg;
    element.append(
      svgElement("rect", { class: "reach", x: -side / 2, y: -side / 2, width: side, height: side }),
      turned,
    );
    element.addEventListener("pointerdown", (event) => this.grab(piece, event));
    element.addEventListener("focus", () => this.select(piece));
    return element;
  }

  arrange() {
    const { width, height } = this.root.getBoundingClientRect();
    this.layout = layoutOf(this.game, width, height);
    const inUnits = (box) => box.map((length) => length * this.cell);
    this.root.setAttribute("viewBox", inUnits(this.layout.view).join(" "));
    const [x, y, wide, high] = inUnits(this.layout.tray);
    withAttributes(byId("tray"), { x, y, width: wide, height: high });
    withAttributes(byId("banner"), { x: x + wide / 2, y: y + high / 2, "font-size": Math.min(wide / 7, high / 2) });
    this.root.classList.add("still");
    this.draw();
    this.root.getBoundingClientRect(); // Applies the new places before transitions come back.
    this.root.classList.remove("still");
  }

  draw() {
    const { game, grip } = this;
    byId("board")
      .querySelectorAll(".cell")
      .forEach((cell, number) => cell.classList.toggle("lit", game.open.includes(number)));
    game.pieces.forEach((piece, index) => {
      const element = this.elements.get(piece);
      this.put(element, piece.at ?? this.layout.centres[index], piece.at ? 1 : this.layout.scale);
      element.lastChild.style.transform = `rotate(${(360 * piece.pose.turns) / game.board.sides}deg) scaleX(${piece.pose.mirrored ? -1 : 1})`;
      element.classList.toggle("selected", piece === this.selected && !game.won);
      element.classList.toggle("held", piece === grip?.piece && grip.dragging);
      element.classList.toggle("placed", Boolean(piece.covers));
      element.classList.toggle("loose", Boolean(piece.at && !piece.covers));
    });
    const landing = grip?.dragging && game.nearest(grip.piece);
    byId("ghost").replaceChildren(...(landing ? [this.elements.get(grip.piece).lastChild.cloneNode(true)] : []));
    if (landing) this.put(byId("ghost"), landing.at, 1);
    byId("rotate").disabled = !this.selected;
    byId("flip").disabled = !this.selected?.flips;
  }

  put(element, [x, y], scale) {
    element.style.transform = `translate(${x * this.cell}px, ${y * this.cell}px) scale(${scale})`;
  }

  select(piece) {
    this.selected = piece;
    this.draw();
  }

  // Brings a piece to the front. The others move, since moving it would end its focus and its touch.
  raise(piece) {
    const element = this.elements.get(piece);
    while (element.nextSibling) element.before(element.nextSibling);
  }

  pointOf(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.root.getScreenCTM().inverse());
    return [x / this.cell, y / this.cell];
  }

  grab(piece, event) {
    if (this.grip) return;
    const again = piece === this.selected;
    this.select(piece);
    if (event.button === 2) this.flip();
    if (event.button !== 0) return;
    const pointer = this.pointOf(event);
    const inTray = minus(pointer, this.layout.centres[this.game.pieces.indexOf(piece)]);
    const offset = piece.at ? minus(pointer, piece.at) : times(inTray, 1 / this.layout.scale);
    this.grip = { piece, offset, again, id: event.pointerId, start: [event.clientX, event.clientY], dragging: false };
    this.root.setPointerCapture(event.pointerId);
  }

  drag(event) {
    const { grip } = this;
    if (grip?.id !== event.pointerId) return;
    grip.dragging ||= distance(grip.start, [event.clientX, event.clientY]) > TAP_PIXELS;
    if (!grip.dragging) return;
    this.raise(grip.piece);
    this.game.lift(grip.piece, minus(this.pointOf(event), grip.offset));
    this.draw();
  }

  release(event) {
    const { grip } = this;
    if (grip?.id !== event.pointerId) return;
    this.grip = null;
    if (grip.dragging) this.settle(grip.piece);
    else if (grip.again && !grip.piece.covers && event.type === "pointerup") this.rotate();
  }

  settle(piece) {
    if (piece.at && !this.grip?.dragging) this.game.drop(piece);
    // A loose piece must never be lost from sight under a placed one.
    for (const other of this.game.pieces) if (other.at && !other.covers) this.raise(other);
    this.moved();
  }

  rotate(turns = 1) {
    this.repose({ turns, mirrored: false }, (pose) => ({ ...pose, turns: pose.turns + turns }));
  }

  // Left to right as the player sees it, whichever way the piece is turned.
  flip() {
    if (!this.selected?.flips) return;
    const half = this.game.board.sides / 2;
    // The same as -turns, give or take whole turns, but nearest to `turns`, so that the piece does not spin.
    const opposite = (turns) => 2 * half * Math.round(turns / half) - turns;
    this.repose({ turns: 0, mirrored: true }, (pose) => ({ turns: opposite(pose.turns), mirrored: !pose.mirrored }));
  }

  // A piece in the hand turns about the point where it is held.
  repose(motion, change) {
    const { selected: piece, grip } = this;
    if (!piece) return;
    piece.pose = change(piece.pose);
    let { at } = piece;
    if (grip?.piece === piece) {
      const offset = posed(grip.offset, motion, this.game.board.sides);
      if (grip.dragging) at = minus(plus(at, grip.offset), offset);
      Object.assign(grip, { offset, again: false });
    }
    this.game.lift(piece, at);
    this.settle(piece);
  }

  // For the keyboard: one cell in a direction, starting from the middle of the board.
  step([x, y]) {
    const { selected: piece, game } = this;
    if (!piece || this.grip) return;
    const [left, top, width, height] = game.board.box;
    const stride = game.board.sides === 6 && y ? [y / 2, (y * Math.sqrt(3)) / 2] : [x, y];
    this.raise(piece);
    game.lift(piece, piece.at ? plus(piece.at, stride) : [left + width / 2, top + height / 2]);
    this.settle(piece);
  }

  putBack() {
    if (!this.selected || this.grip) return;
    this.game.lift(this.selected);
    this.moved();
  }

  celebrate() {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const colours = [...byId("pieces").querySelectorAll(".body")].map((body) => body.getAttribute("fill"));
    const [left, top, width, height] = this.game.board.box.map((length) => length * this.cell);
    const at = (x, y, turns) =>
      `translate(${left + width * (0.5 + x)}px, ${top + height * (0.5 + y)}px) rotate(${turns}turn)`;
    for (let count = 0; count < 70; count++) {
      const scrap = svgElement("rect", {
        width: 9,
        height: 5,
        rx: 1,
        opacity: 0,
        fill: colours[count % colours.length],
      });
      const [x, y] = posed([0.3 + Math.random() * 0.5, 0], { turns: Math.random() }, 1);
      const frames = [
        { transform: at(0, 0, 0), opacity: 1, easing: "ease-out" },
        { transform: at(x, y - 0.1, x * 2), opacity: 1, easing: "ease-in", offset: 0.35 },
        { transform: at(x * 1.2, y + 0.4, x * 5), opacity: 0 },
      ];
      byId("confetti").append(scrap);
      scrap.animate(frames, 1300 + Math.random() * 700).onfinish = () => scrap.remove();
    }
  }
}
