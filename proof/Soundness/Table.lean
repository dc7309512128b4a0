import Search.Table
import Soundness.Views

/-! # A complete table lists every piece that fits on every date -/

/-- The shape's mask has all of its cells. -/
def Shape.Valid (shape : Shape) : Prop := ∀ cell ∈ shape.cells, Has shape.mask cell

theorem Shape.Valid.grow {shape : Shape} (valid : shape.Valid) (cell rank) : (shape.grow cell rank).Valid :=
  List.forall_mem_cons.2 ⟨by simp [Shape.grow], fun c h => has_or.2 (.inr (valid c h))⟩

/-- The shape is in the forest that hangs from `parent`. -/
def Table.Lists (shape parent : Shape) : Table → Prop
  | empty => False
  | node cell rank children siblings =>
    shape = parent.grow cell rank ∨ children.Lists shape (parent.grow cell rank) ∨ siblings.Lists shape parent

theorem Table.mem_shapesBelow {table : Table} {shape parent after} :
    shape ∈ table.shapesBelow parent after ↔ table.Lists shape parent ∨ shape ∈ after := by
  induction table generalizing parent after <;> simp [shapesBelow, Lists, or_assoc, *]

theorem Table.mem_shapes {table : Table} {shape} : shape ∈ table.shapes ↔ table.Lists shape .empty := by
  simp [shapes, mem_shapesBelow]

theorem Table.Lists.extends {table : Table} {shape parent} (lists : table.Lists shape parent) :
    parent.size < shape.size ∧ (∀ s, Has parent.mask s → Has shape.mask s) ∧ (parent.Valid → shape.Valid) := by
  induction table generalizing parent with
  | empty => exact lists.elim
  | node cell rank children siblings below beside =>
    rcases lists with rfl | lists | lists
    · exact ⟨Nat.lt_succ_self _, fun _ h => has_or.2 (.inr h), (·.grow cell rank)⟩
    · obtain ⟨larger, contains, valid⟩ := below lists
      exact ⟨Nat.lt_of_succ_lt larger, fun s h => contains s (has_or.2 (.inr h)), fun h => valid (h.grow cell rank)⟩
    · exact beside lists

theorem Table.valid {table : Table} {shape} (mem : shape ∈ table.shapes) : shape.Valid :=
  (mem_shapes.1 mem).extends.2.2 nofun

/-- The shape is that of the cells. -/
structure Shape.Shows (shape : Shape) (cells : List Cell) : Prop where
  size : shape.size = cells.length
  congruent : Congruent (maskOf cells) shape.mask

theorem Shape.Shows.listed {table : Table} {shape : Shape} {cells} (shows : shape.Shows cells)
    (listed : (Std.HashSet.ofList (table.shapes.map Shape.key)).contains shape.key = true) :
    ∃ other ∈ table.shapes, other.Shows cells := by
  rw [Std.HashSet.contains_ofList, List.contains_iff_mem] at listed
  obtain ⟨other, mem, same⟩ := List.mem_map.1 listed
  obtain ⟨size, form⟩ := Key.mk.inj same
  exact ⟨other, mem, size.trans shows.size,
    (shows.congruent.trans (congruent_normalForm _)).trans (form ▸ congruent_normalForm other.mask).symm⟩

theorem mem_rim {m spot} (near : Has (around m) spot) (new : ¬ Has m spot) : spot ∈ rim m := by
  rw [rim]
  exact foldSpots_reaches (Good := fun (spots : List Spot) => spot ∈ spots) (done := fun _ => false)
    (add := fun spots spot => spot :: spots)
    (fun _ _ h => .tail _ h) (fun _ h => Bool.noConfusion h) (fun _ => .head _) (has_without.2 ⟨near, new⟩) _

theorem FitsEveryDate.subset {piece part} (fits : FitsEveryDate piece) (sub : part ⊆ piece) : FitsEveryDate part := by
  intro date mem
  obtain ⟨_, isLaid, inside⟩ := fits date mem
  obtain ⟨f, hf, rfl⟩ := laidAs_iff.1 isLaid
  exact ⟨_, laidAs_iff.2 ⟨f, hf, rfl⟩, fun cell h => inside cell (List.map_subset f sub h)⟩

/-- A piece that fits on the board does not wrap round the torus onto itself. -/
theorem FitsEveryDate.eq_of_spot {piece a b} (fits : FitsEveryDate piece) (ha : a ∈ piece) (hb : b ∈ piece)
    (same : spotOf a = spotOf b) : a = b := by
  obtain ⟨_, isLaid, inside⟩ := fits ((0, 0), (2, 0)) (by decide +kernel)
  obtain ⟨f, hf, rfl⟩ := laidAs_iff.1 isLaid
  obtain ⟨g, -, undoes, -⟩ := hf.inverse
  have unwrapped : ∀ cell ∈ toCover ((0, 0), (2, 0)), cellOf (spotOf cell) = cell := by decide +kernel
  have back (cell) (h : cell ∈ piece) : g (cellOf (spotOf (f cell))) = cell := by
    rw [unwrapped _ (inside _ (List.mem_map_of_mem h)), undoes]
  rw [← back a ha, hf.spot_congr same, back b hb]

/-- A connected piece can be built a cell at a time. -/
theorem IsPiece.exists_next {piece part} (isPiece : IsPiece piece) (sub : part ⊆ piece) (some : 0 < part.length)
    (smaller : part.length < piece.length) : ∃ old ∈ part, ∃ new ∈ piece, new ∉ part ∧ Adjacent old new := by
  obtain ⟨a, ha⟩ := List.exists_mem_of_length_pos some
  obtain ⟨b, hb, outside⟩ : ∃ b ∈ piece, b ∉ part := Classical.byContradiction fun none =>
    Nat.not_le.2 smaller (isPiece.2.1.length_le_of_subset fun b hb =>
      Classical.byContradiction fun h => none ⟨b, hb, h⟩)
  obtain ⟨x, -, y, hy, adjacent, old, new⟩ := (isPiece.2.2 a (sub ha) b hb).leaves (· ∈ part) (sub ha) ha outside
  exact ⟨x, old, y, hy, new, adjacent⟩

section
variable {table : Table} {limit : Nat} {piece : List Cell}
  (complete : table.isComplete limit = true) (isPiece : IsPiece piece) (fits : FitsEveryDate piece)
include complete isPiece fits

/-- The table has a part of the piece of each size up to the limit. -/
theorem Table.lists_part (size : Nat) (small : size < limit) (smaller : size < piece.length) :
    ∃ part, part ⊆ piece ∧ part.Nodup ∧ part.length = size + 1 ∧ ∃ shape ∈ table.shapes, shape.Shows part := by
  rw [isComplete, Bool.and_eq_true, List.all_eq_true] at complete
  induction size with
  | zero =>
    obtain ⟨cell, mem⟩ := List.exists_mem_of_length_pos smaller
    refine ⟨[cell], by simpa, by simp, rfl, Shape.Shows.listed ⟨rfl, ?_⟩ complete.1⟩
    have moved := (IsMotion.slide (-cell.1) (-cell.2)).congruent [cell]
    simp only [List.map, slide_eq, Int.add_right_neg] at moved
    exact moved
  | succ size ih =>
    obtain ⟨part, sub, distinct, length, shape, listed, shows⟩ := ih (by omega) (by omega)
    obtain ⟨old, hold, new, hnew, outside, adjacent⟩ := isPiece.exists_next sub (by omega) (by omega)
    obtain ⟨f, hf, mask⟩ := shows.congruent.of_maskOf
    have sub' : new :: part ⊆ piece := List.cons_subset.2 ⟨hnew, sub⟩
    have grown : (shape.grow (spotOf (f new)) 0).Shows (new :: part) :=
      ⟨congrArg (· + 1) shows.size, by rw [Shape.grow, mask]; exact hf.congruent (new :: part)⟩
    have onRim : spotOf (f new) ∈ rim shape.mask := by
      rw [mask]
      refine mem_rim (has_around (has_maskOf_of_mem (List.mem_map_of_mem hold)) (hf.adjacent adjacent)) fun has => ?_
      obtain ⟨cell, mem, same⟩ := has_maskOf.1 ((hf.carries part new).1 has)
      exact outside (fits.eq_of_spot (sub mem) hnew same ▸ mem)
    have passes := (fits.subset sub').passes grown.congruent ((valid listed).grow _ 0)
    have checked := complete.2 shape listed
    rw [decide_eq_false (by have := shows.size; omega), Bool.false_or, List.all_eq_true] at checked
    have checked := checked _ onRim
    simp only [passes, Bool.not_true, Bool.or_false] at checked
    exact ⟨new :: part, sub', List.nodup_cons.2 ⟨outside, distinct⟩, by simp [length], grown.listed checked⟩

theorem Table.lists_piece (small : piece.length ≤ limit) : ∃ shape ∈ table.shapes, shape.Shows piece := by
  have some := List.length_pos_iff.2 isPiece.1
  obtain ⟨part, sub, distinct, length, shape, listed, shows⟩ :=
    lists_part complete isPiece fits (piece.length - 1) (by omega) (by omega)
  have all (cell) (mem : cell ∈ piece) : cell ∈ part := Classical.byContradiction fun outside => by
    have := (List.nodup_cons.2 ⟨outside, distinct⟩).length_le_of_subset (List.cons_subset.2 ⟨mem, sub⟩)
    simp only [List.length_cons] at this
    omega
  have same : maskOf part = maskOf piece := mask_ext fun s => by
    simp only [has_maskOf]
    exact exists_congr fun cell => and_congr_left' ⟨(sub ·), all cell⟩
  exact ⟨shape, listed, by have := shows.size; omega, same ▸ shows.congruent⟩

/-- If the table stops short of its limit, so does every piece that fits on every date. -/
theorem Table.length_lt (positive : 0 < limit) (short : table.shapes.all (·.size < limit) = true) :
    piece.length < limit := by
  refine Nat.lt_of_not_le fun large => ?_
  obtain ⟨part, -, -, length, shape, listed, shows⟩ :=
    lists_part complete isPiece fits (limit - 1) (by omega) (by omega)
  have := of_decide_eq_true (List.all_eq_true.1 short shape listed)
  have := shows.size
  omega

end
