import Statement

/-! # Motions of the grid, which move tilings to tilings -/

/-- One of the eight symmetries, as data: exchange rows with columns or not, then negate each or not. -/
structure Turn where
  (swap negateRow negateColumn : Bool)

def Turn.apply (turn : Turn) (cell : Cell) : Cell :=
  let row := if turn.swap then cell.2 else cell.1
  let column := if turn.swap then cell.1 else cell.2
  (if turn.negateRow then -row else row, if turn.negateColumn then -column else column)

theorem slide_eq (down right : Int) (cell : Cell) : slide down right cell = (cell.1 + down, cell.2 + right) := rfl

/-- A symmetry followed by a slide. -/
def IsMotion (move : Cell → Cell) : Prop :=
  ∃ (turn : Turn) (down right : Int), ∀ cell, move cell = slide down right (turn.apply cell)

namespace IsMotion
variable {f g : Cell → Cell}

theorem slide (down right : Int) : IsMotion (slide down right) := ⟨⟨false, false, false⟩, down, right, fun _ => rfl⟩

theorem id : IsMotion id := ⟨⟨false, false, false⟩, 0, 0, fun _ => by simp [slide_eq, Turn.apply]⟩

theorem comp (hf : IsMotion f) (hg : IsMotion g) : IsMotion (f ∘ g) := by
  obtain ⟨⟨s, r, c⟩, down, right, hf⟩ := hf
  obtain ⟨⟨s', r', c'⟩, down', right', hg⟩ := hg
  refine ⟨⟨s ^^ s', r ^^ if s then c' else r', c ^^ if s then r' else c'⟩,
    (f (g (0, 0))).1, (f (g (0, 0))).2, fun _ => ?_⟩
  simp only [Function.comp, hf, hg, slide_eq, Turn.apply]
  cases s <;> cases r <;> cases c <;> cases s' <;> cases r' <;> cases c' <;> simp <;> omega

theorem inverse (hf : IsMotion f) : ∃ g, IsMotion g ∧ (∀ cell, g (f cell) = cell) ∧ ∀ cell, f (g cell) = cell := by
  obtain ⟨⟨s, r, c⟩, down, right, hf⟩ := hf
  let back : Turn := ⟨s, if s then c else r, if s then r else c⟩
  have turned : IsMotion back.apply := ⟨back, 0, 0, fun _ => by simp [slide_eq]⟩
  refine ⟨_, turned.comp (slide (-down) (-right)), ?_, ?_⟩ <;> rintro ⟨_, _⟩ <;>
    simp only [Function.comp, hf, slide_eq, Turn.apply, back] <;>
    cases s <;> cases r <;> cases c <;> simp <;> omega

theorem adjacent (hf : IsMotion f) {a b} (h : Adjacent a b) : Adjacent (f a) (f b) := by
  obtain ⟨⟨s, r, c⟩, down, right, hf⟩ := hf
  obtain ⟨_, _⟩ := a
  obtain ⟨_, _⟩ := b
  simp only [hf, slide_eq, Turn.apply, Adjacent, Prod.mk.injEq] at h ⊢
  cases s <;> cases r <;> cases c <;> simp only [Bool.false_eq_true, if_true, if_false] <;> omega

end IsMotion

theorem symmetries_eq : symmetries = List.map Turn.apply [
    ⟨false, false, false⟩, ⟨true, false, true⟩, ⟨false, true, true⟩, ⟨true, true, false⟩,
    ⟨false, false, true⟩, ⟨true, false, false⟩, ⟨false, true, false⟩, ⟨true, true, true⟩] := rfl

theorem laidAs_iff {piece laid} : LaidAs piece laid ↔ ∃ move, IsMotion move ∧ laid = piece.map move := by
  rw [LaidAs, symmetries_eq]
  constructor
  · rintro ⟨_, listed, down, right, rfl⟩
    obtain ⟨turn, -, rfl⟩ := List.mem_map.1 listed
    exact ⟨_, ⟨turn, down, right, fun _ => rfl⟩, rfl⟩
  · rintro ⟨move, ⟨⟨s, r, c⟩, down, right, h⟩, rfl⟩
    refine ⟨_, List.mem_map_of_mem ?_, down, right, List.map_congr_left fun cell _ => h cell⟩
    cases s <;> cases r <;> cases c <;> simp

theorem LaidAs.length {piece laid} (h : LaidAs piece laid) : laid.length = piece.length := by
  obtain ⟨_, _, rfl⟩ := laidAs_iff.1 h
  simp

namespace Tiles

theorem move {pieces region f} (h : Tiles pieces region) (hf : IsMotion f) : Tiles pieces (region.map f) := by
  induction pieces generalizing region with
  | nil => simpa [Tiles] using h
  | cons piece others ih =>
    obtain ⟨laid, rest, isLaid, tiled, perm⟩ := h
    obtain ⟨g, hg, rfl⟩ := laidAs_iff.1 isLaid
    exact ⟨_, _, laidAs_iff.2 ⟨_, hf.comp hg, rfl⟩, ih tiled, by simpa using perm.map f⟩

theorem reorderCells {pieces region other} (h : Tiles pieces region) (perm : region.Perm other) :
    Tiles pieces other := by
  cases pieces with
  | nil => exact (show region = [] from h) ▸ perm |>.symm.eq_nil
  | cons piece others =>
    obtain ⟨laid, rest, isLaid, tiled, same⟩ := h
    exact ⟨laid, rest, isLaid, tiled, same.trans perm⟩

theorem reorderPieces {pieces others region} (h : Tiles pieces region) (perm : pieces.Perm others) :
    Tiles others region := by
  induction perm generalizing region with
  | nil => exact h
  | cons _ _ ih =>
    obtain ⟨laid, rest, isLaid, tiled, same⟩ := h
    exact ⟨laid, rest, isLaid, ih tiled, same⟩
  | swap =>
    obtain ⟨a, _, laidA, ⟨b, rest, laidB, tiled, inner⟩, outer⟩ := h
    exact ⟨b, a ++ rest, laidB, ⟨a, rest, laidA, tiled, .rfl⟩,
      (List.perm_append_comm_assoc ..).trans ((inner.append_left a).trans outer)⟩
  | trans _ _ first second => exact second (first h)

theorem length {pieces region} (h : Tiles pieces region) : (pieces.map List.length).sum = region.length := by
  induction pieces generalizing region with
  | nil => simp [show region = [] from h]
  | cons piece others ih =>
    obtain ⟨laid, rest, isLaid, tiled, perm⟩ := h
    simp [← perm.length_eq, ih tiled, isLaid.length]

end Tiles

theorem SolvesEveryDate.fits {pieces piece} (h : SolvesEveryDate pieces) (mem : piece ∈ pieces) :
    FitsEveryDate piece := by
  intro date hd
  obtain ⟨laid, _, isLaid, _, perm⟩ := (h.2 date hd).reorderPieces (List.perm_cons_erase mem)
  exact ⟨laid, isLaid, fun _ h => perm.subset (List.mem_append_left _ h)⟩

/-- A walk that starts inside some cells and ends outside them has a step that leaves them. -/
theorem Walk.leaves {cells a b} (walk : Walk cells a b) (Inside : Cell → Prop) (start : a ∈ cells) (ha : Inside a)
    (hb : ¬ Inside b) : ∃ x ∈ cells, ∃ y ∈ cells, Adjacent x y ∧ Inside x ∧ ¬ Inside y := by
  induction walk with
  | stay => contradiction
  | @step x y walk adjacent mem ih =>
    by_cases hx : Inside x
    · exact ⟨x, by cases walk <;> assumption, y, mem, adjacent, hx, hb⟩
    · exact ih hx
