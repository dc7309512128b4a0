import Search.Areas
import Soundness.Congruence

/-! # The test of areas keeps the true profile -/

/-- The pieces tile some cells, no two of which share a spot, and this is their mask. -/
def Tiled (pieces : List (List Cell)) (m : Mask) : Prop :=
  ∃ region, Tiles pieces region ∧ (region.map spotOf).Nodup ∧ m = maskOf region

theorem IsMotion.distinct {f} (hf : IsMotion f) {cells : List Cell} (h : (cells.map spotOf).Nodup) :
    ((cells.map f).map spotOf).Nodup := by
  simpa only [List.Nodup, List.pairwise_map, ne_eq, hf.spot_iff] using h

theorem Tiled.congruent {pieces a b} : Tiled pieces a → Congruent a b → Tiled pieces b := by
  rintro ⟨region, tiles, distinct, rfl⟩ same
  obtain ⟨f, hf, rfl⟩ := same.of_maskOf
  exact ⟨_, tiles.move hf, hf.distinct distinct, rfl⟩

abbrev sizesOf (pieces : List (List Cell)) : List Nat := pieces.map List.length

/-- Some choice among the sizes has this sum. -/
def IsSubsetSum : List Nat → Nat → Prop
  | [], sum => sum = 0
  | size :: sizes, sum => IsSubsetSum sizes sum ∨ ∃ less, IsSubsetSum sizes less ∧ sum = less + size

theorem isSubsetSum_zero : ∀ sizes, IsSubsetSum sizes 0
  | [] => rfl
  | _ :: sizes => .inl (isSubsetSum_zero sizes)

theorem has_one : ∀ {s}, Has 1 s ↔ s.val = 0 := by decide +kernel

theorem has_shiftLeft {m : Mask} {k : Nat} {s : Spot} (small : k < 64) :
    Has (m <<< k.toUInt64) s ↔ k ≤ s.val ∧ Has m ⟨s.val - k, by omega⟩ := by
  have : k % 2 ^ 64 % 64 = k := by omega
  simp [Has, this, BitVec.getLsbD_eq_getElem (show s.val - k < 64 by omega)]

theorem has_subsetSums {sizes} {s : Spot} (h : IsSubsetSum sizes s.val) : Has (subsetSums sizes) s := by
  induction sizes generalizing s with
  | nil => exact has_one.2 h
  | cons size sizes ih =>
    rcases h with h | ⟨less, h, eq⟩
    · exact has_or.2 (.inl (ih h))
    · exact has_or.2 (.inr ((has_shiftLeft (by omega)).2 ⟨by omega, ih (by simpa [eq] using h)⟩))

/-- A connected piece is wholly inside or wholly outside a part that no step leaves. -/
theorem IsPiece.one_side {piece laid} (isPiece : IsPiece piece) (isLaid : LaidAs piece laid) {inside : Cell → Bool}
    (closed : ∀ a ∈ laid, ∀ b ∈ laid, Adjacent a b → inside a → inside b) :
    (∀ cell ∈ laid, inside cell) ∨ ∀ cell ∈ laid, ¬ inside cell := by
  obtain ⟨f, hf, rfl⟩ := laidAs_iff.1 isLaid
  simp only [List.forall_mem_map] at closed ⊢
  refine Classical.or_iff_not_imp_right.2 fun some b hb =>
    Classical.byContradiction fun outside => some fun a ha ina => ?_
  obtain ⟨x, hx, y, hy, adjacent, inx, outy⟩ := (isPiece.2.2 a ha b hb).leaves (inside <| f ·) ha ina outside
  exact outy (closed x hx y hy (hf.adjacent adjacent) inx)

/-- So some of the pieces fill such a part, and the others tile what is left. -/
theorem Tiles.split {pieces region} (tiles : Tiles pieces region) (arePieces : ∀ piece ∈ pieces, IsPiece piece)
    {inside : Cell → Bool} (closed : ∀ a ∈ region, ∀ b ∈ region, Adjacent a b → inside a → inside b) :
    ∃ others, others.Sublist pieces ∧ Tiles others (region.filter (!inside ·)) ∧
      ∀ sum, IsSubsetSum (sizesOf others) sum →
        IsSubsetSum (sizesOf pieces) sum ∧ IsSubsetSum (sizesOf pieces) (sum + region.countP inside) := by
  induction pieces generalizing region with
  | nil => exact ⟨[], by simp [show region = [] from tiles, Tiles]⟩
  | cons piece pieces ih =>
    obtain ⟨laid, rest, isLaid, tiled, perm⟩ := tiles
    simp only [← perm.mem_iff, List.mem_append] at closed
    obtain ⟨others, sub, left, sums⟩ :=
      ih tiled (fun p h => arePieces p (.tail _ h)) fun a ha b hb => closed a (.inr ha) b (.inr hb)
    have outside := perm.filter (!inside ·)
    rw [List.filter_append] at outside
    rw [← perm.countP_eq, List.countP_append]
    rcases (arePieces piece (.head _)).one_side isLaid fun a ha b hb => closed a (.inl ha) b (.inl hb) with all | none
    · rw [List.filter_eq_nil_iff.2 (by simpa using all)] at outside
      rw [List.countP_eq_length.2 all, isLaid.length]
      exact ⟨others, sub.cons _, left.reorderCells outside, fun sum h =>
        ⟨.inl (sums sum h).1, .inr ⟨_, (sums sum h).2, by omega⟩⟩⟩
    · rw [List.filter_eq_self.2 (by simpa using none)] at outside
      rw [List.countP_eq_zero.2 none, Nat.zero_add]
      refine ⟨piece :: others, sub.cons_cons _, ⟨laid, _, isLaid, left, outside⟩, ?_⟩
      rintro sum (h | ⟨less, h, rfl⟩)
      · exact ⟨.inl (sums sum h).1, .inl (sums sum h).2⟩
      · exact ⟨.inr ⟨_, (sums less h).1, rfl⟩, .inr ⟨_, (sums less h).2, by omega⟩⟩

theorem maskOf_filter (cells : List Cell) (keep : Spot → Bool) (s) :
    Has (maskOf (cells.filter (keep <| spotOf ·))) s ↔ Has (maskOf cells) s ∧ keep s := by
  simp only [has_maskOf, List.mem_filter]
  grind

/-- The same for masks, where the part is neither empty nor everything. -/
theorem Tiled.split {pieces m part} (tiled : Tiled pieces m) (arePieces : ∀ piece ∈ pieces, IsPiece piece)
    (sub : ∀ s, Has part s → Has m s) (some : part ≠ 0) (notAll : without m part ≠ 0)
    (closed : around part &&& without m part = 0) :
    area part < 64 ∧ ∃ others, others.Sublist pieces ∧ others.length < pieces.length ∧ Tiled others (without m part) ∧
      ∀ sum, IsSubsetSum (sizesOf others) sum →
        IsSubsetSum (sizesOf pieces) sum ∧ IsSubsetSum (sizesOf pieces) (sum + area part) := by
  obtain ⟨region, tiles, distinct, rfl⟩ := tiled
  let inside (cell : Cell) : Bool := Has part (spotOf cell)
  have partEq : part = maskOf (region.filter inside) := mask_ext fun s => by
    rw [maskOf_filter region (Has part ·)]; simpa using sub s
  have restEq : without (maskOf region) part = maskOf (region.filter (!inside ·)) := mask_ext fun s => by
    rw [maskOf_filter region (!Has part ·)]; simp
  have filtered (keep) : ((region.filter keep).map spotOf).Nodup := distinct.sublist (List.filter_sublist.map _)
  have areaEq : area part = region.countP inside := by
    rw [List.countP_eq_length_filter, ← area_maskOf (filtered _), ← partEq]
  obtain ⟨others, fewer, left, sums⟩ := tiles.split arePieces (inside := inside) fun a _ b hb adjacent ha => by
    have := eq_zero_iff.1 closed (spotOf b)
    simpa [inside, has_around (of_decide_eq_true ha) adjacent, has_maskOf_of_mem hb] using this
  have insideSome : 0 < (region.filter inside).length :=
    List.length_pos_iff.2 fun empty => some (by rw [partEq, empty]; rfl)
  have outsideSome : 0 < (region.filter (!inside ·)).length :=
    List.length_pos_iff.2 fun empty => notAll (by rw [restEq, empty]; rfl)
  have total := (List.filter_append_perm inside region).length_eq
  have bound : region.length ≤ 64 := by rw [← area_maskOf distinct, area_eq]; exact List.countP_le_length
  rw [List.length_append] at total
  refine ⟨by rw [areaEq, List.countP_eq_length_filter]; omega, others, fewer, ?_,
    ⟨_, left, filtered _, restEq⟩, areaEq ▸ sums⟩
  refine Nat.lt_of_not_le fun many => ?_
  have := fewer.eq_of_length_le many ▸ left.length
  have := tiles.length
  omega

theorem Tiled.neededAreas {count pieces m} (tiled : Tiled pieces m) (arePieces : ∀ piece ∈ pieces, IsPiece piece)
    (few : pieces.length ≤ count) {s} (has : Has (neededAreas count m) s) : IsSubsetSum (sizesOf pieces) s.val := by
  induction count generalizing pieces m s with
  | zero =>
    obtain rfl : pieces = [] := List.eq_nil_of_length_eq_zero (by omega)
    obtain ⟨_, rfl, -, rfl⟩ := tiled
    exact has_one.1 has
  | succ count ih =>
    rw [_root_.neededAreas] at has
    generalize flood m _ _ = flooded at has
    dsimp only at has
    split at has
    next => exact has_one.1 has ▸ isSubsetSum_zero _
    next checked =>
      simp only [Bool.or_eq_true, beq_iff_eq, bne_iff_ne, not_or, Decidable.not_not] at checked
      obtain ⟨small, others, sub, fewer, left, sums⟩ :=
        tiled.split arePieces (fun _ h => (has_and.1 h).1) checked.1.2 checked.1.1 checked.2
      have ih {s} := ih (s := s) left (fun p h => arePieces p (sub.subset h)) (by omega)
      rcases has_or.1 has with has | has
      · exact (sums _ (ih has)).1
      · obtain ⟨le, has⟩ := (has_shiftLeft small).1 has
        exact Nat.sub_add_cancel le ▸ (sums _ (ih has)).2

def profileOf (pieces : List (List Cell)) : Profile := .of (sizesOf pieces)

theorem Tiled.offers {count pieces m} (tiled : Tiled pieces m) (arePieces : ∀ piece ∈ pieces, IsPiece piece)
    (few : pieces.length ≤ count) : (profileOf pieces).offers (_root_.neededAreas count m) = true :=
  within_iff.2 fun _ has => has_subsetSums (tiled.neededAreas arePieces few has)

theorem mem_partitions {sizes : List Nat} {count largest} (few : sizes.length ≤ count)
    (bounds : ∀ size ∈ sizes, 0 < size ∧ size ≤ largest) (falling : sizes.Pairwise (· ≥ ·)) :
    sizes ∈ partitions count sizes.sum largest := by
  induction sizes generalizing count largest with
  | nil => simp [partitions]
  | cons size sizes ih =>
    have := bounds size (.head _)
    obtain ⟨count, rfl⟩ : ∃ fewer, count = fewer + 1 := ⟨count - 1, by simp at few; omega⟩
    obtain ⟨total, eq⟩ : ∃ total, size + sizes.sum = total + 1 := ⟨size + sizes.sum - 1, by omega⟩
    rw [List.pairwise_cons] at falling
    rw [List.sum_cons, eq, partitions, List.mem_flatMap]
    refine ⟨size, by simp only [List.mem_range'_1]; omega, List.mem_map_of_mem ?_⟩
    rw [show total + 1 - size = sizes.sum by omega]
    exact ih (by simpa using few) (fun s h => ⟨(bounds s (.tail _ h)).1, falling.1 s h⟩) falling.2
