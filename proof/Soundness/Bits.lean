import Search.Mask

/-! # A mask as a set of spots -/

def Has (m : Mask) (spot : Spot) : Prop := m.toBitVec.getLsbD spot = true

instance (m : Mask) (spot : Spot) : Decidable (Has m spot) := inferInstanceAs (Decidable (_ = true))

theorem mask_ext {a b : Mask} (h : ∀ spot, Has a spot ↔ Has b spot) : a = b :=
  UInt64.eq_of_toBitVec_eq <| BitVec.eq_of_getLsbD_eq fun i hi => Bool.eq_iff_iff.2 (h ⟨i, hi⟩)

@[simp] theorem has_zero {s} : ¬ Has 0 s := by simp [Has]
@[simp] theorem has_or {a b s} : Has (a ||| b) s ↔ Has a s ∨ Has b s := by simp [Has]
@[simp] theorem has_and {a b s} : Has (a &&& b) s ↔ Has a s ∧ Has b s := by simp [Has]
@[simp] theorem has_not {a s} : Has (~~~a) s ↔ ¬ Has a s := by simp [Has]
@[simp] theorem has_without {a b s} : Has (without a b) s ↔ Has a s ∧ ¬ Has b s := by simp [without]
theorem has_all (s) : Has (~~~0) s := has_not.2 has_zero

@[simp] theorem has_single : ∀ {a b}, Has (single a) b ↔ b = a := by decide +kernel

theorem eq_zero_iff {m : Mask} : m = 0 ↔ ∀ s, ¬ Has m s :=
  ⟨by rintro rfl; simp, fun h => mask_ext (by simpa using h)⟩

theorem ne_zero_of_has {m s} (h : Has m s) : m ≠ 0 := fun zero => eq_zero_iff.1 zero s h

theorem within_iff {a b} : within a b = true ↔ ∀ s, Has a s → Has b s := by
  simp [within, eq_zero_iff]

theorem has_maskOf {cells s} : Has (maskOf cells) s ↔ ∃ cell ∈ cells, spotOf cell = s := by
  induction cells with
  | nil => simp [maskOf]
  | cons cell cells ih => simp only [maskOf, has_or, has_single, ih]; grind

theorem has_maskOf_of_mem {cells cell} (h : cell ∈ cells) : Has (maskOf cells) (spotOf cell) :=
  has_maskOf.2 ⟨cell, h, rfl⟩

/-! ## Spots and cells -/

def cellOf (spot : Spot) : Cell := ((spot.val / 8 : Nat), (spot.val % 8 : Nat))

@[simp] theorem spotOf_cellOf : ∀ spot, spotOf (cellOf spot) = spot := by decide +kernel

theorem spotOf_eq_iff {a b : Cell} : spotOf a = spotOf b ↔ a.1 % 8 = b.1 % 8 ∧ a.2 % 8 = b.2 % 8 := by
  simp only [spotOf, Fin.ext_iff, Fin.val_ofNat]
  omega

theorem exists_maskOf (m : Mask) : ∃ cells, m = maskOf cells := by
  refine ⟨((List.finRange 64).filter (Has m ·)).map cellOf, mask_ext fun s => ?_⟩
  rw [has_maskOf]
  constructor
  · exact fun h => ⟨cellOf s, List.mem_map_of_mem (by simp [h]), by simp⟩
  · rintro ⟨_, h, rfl⟩
    obtain ⟨t, ht, rfl⟩ := List.mem_map.1 h
    simpa using ht

/-! ## Area -/

theorem get!_ofFn {n i : Nat} {table : ByteArray} {f : Fin n → UInt8} (eq : table = ⟨Array.ofFn f⟩) (h : i < n) :
    table.get! i = f ⟨i, h⟩ := by
  simp [eq, ByteArray.get!, h]

theorem onesTable_get {n : Nat} (h : n < 65536) : (onesTable.get! n).toNat = (List.range 16).countP n.testBit := by
  have small : (List.range 16).countP n.testBit ≤ 16 := List.countP_le_length
  rw [get!_ofFn onesTable.eq_1 h]
  exact UInt8.toNat_ofNat_of_lt' (Nat.lt_of_le_of_lt small (by decide))

theorem lowOnes_eq (m : Mask) : lowOnes m = (List.range 16).countP m.toNat.testBit := by
  refine (onesTable_get m.toUInt16.toNat_lt).trans ?_
  refine List.countP_congr fun i hi => ?_
  simp only [UInt64.toNat_toUInt16, Nat.testBit_mod_two_pow, List.mem_range.1 hi, decide_true, Bool.true_and]

theorem area_eq (m : Mask) : area m = (List.range 64).countP m.toNat.testBit := by
  have quarters : List.range 64 = List.range 16 ++ (List.range 16).map (16 + ·) ++ (List.range 16).map (32 + ·)
      ++ (List.range 16).map (48 + ·) := by decide
  have shifted (n k : Nat) : (n >>> k).testBit = n.testBit ∘ (k + ·) := funext fun _ => Nat.testBit_shiftRight _
  simp only [area, lowOnes_eq, quarters, List.countP_append, List.countP_map, UInt64.toNat_shiftRight, shifted]
  rfl

theorem area_maskOf {cells : List Cell} (distinct : (cells.map spotOf).Nodup) : area (maskOf cells) = cells.length := by
  have same : ((List.range 64).filter (maskOf cells).toNat.testBit).Perm ((cells.map spotOf).map Fin.val) := by
    refine (List.perm_ext_iff_of_nodup (List.nodup_range.filter _) ?_).2 fun i => ?_
    · exact distinct.map _ fun a b h e => h (Fin.ext e)
    · simp only [List.mem_filter, List.mem_range, List.mem_map]
      constructor
      · exact fun ⟨hi, h⟩ => ⟨⟨i, hi⟩, has_maskOf.1 h, rfl⟩
      · rintro ⟨s, h, rfl⟩
        exact ⟨s.isLt, has_maskOf.2 h⟩
  simpa [area_eq, List.countP_eq_length_filter] using same.length_eq

/-! ## Going through the spots -/

theorem exists_lowest {m : Mask} {s} (h : Has m s) : ∃ low, Has m low ∧ ∀ t, Has m t → low.val ≤ t.val := by
  induction hs : s.val using Nat.strongRecOn generalizing s with
  | _ n ih =>
    by_cases lower : ∃ t, Has m t ∧ t.val < s.val
    · obtain ⟨t, ht, less⟩ := lower
      exact ih t (by omega) ht rfl
    · exact ⟨s, h, fun t ht => Nat.not_lt.1 fun less => lower ⟨t, ht, less⟩⟩

theorem and_neg_eq_single {m low} (h : Has m low) (least : ∀ t, Has m t → low.val ≤ t.val) : m &&& -m = single low := by
  refine mask_ext fun s => ?_
  have negated : Has m s → (Has (-m) s ↔ ¬ ∃ j < s.val, m.toBitVec.getLsbD j = true) := by
    intro hs
    unfold Has at *
    rw [UInt64.toBitVec_neg, BitVec.getLsbD_neg, hs]
    simp
  rw [has_and, has_single]
  constructor
  · rintro ⟨hs, hn⟩
    have := least s hs
    have : ¬ low.val < s.val := fun less => (negated hs).1 hn ⟨low, less, h⟩
    exact Fin.ext (by omega)
  · rintro rfl
    refine ⟨h, (negated h).2 fun ⟨j, less, hj⟩ => ?_⟩
    have := least ⟨j, by omega⟩ hj
    exact Nat.not_le.2 less this

theorem lowestSpot_eq {m low} (h : m &&& -m = single low) : lowestSpot m = low := by
  rw [lowestSpot, h]
  clear h
  revert low
  decide +kernel

section
variable {α : Type} {done : α → Bool} {add : α → Spot → α} {Good : α → Prop}

theorem foldSpots_keeps (keeps : ∀ result spot, Good result → Good (add result spot)) {fuel m result}
    (good : Good result) : Good (foldSpots done add fuel m result) := by
  fun_induction foldSpots done add fuel m result <;> simp_all

/-- If adding one of the mask's spots makes the result good, and it then stays good, it ends good. -/
theorem foldSpots_reaches (keeps : ∀ result spot, Good result → Good (add result spot))
    (stops : ∀ result, done result = true → Good result) {spot} (makes : ∀ result, Good (add result spot))
    {m} (has : Has m spot) (result) : Good (foldSpots done add 64 m result) := by
  suffices ∀ fuel m result, Has m spot → (∀ t, Has m t → 64 ≤ t.val + fuel) → Good (foldSpots done add fuel m result)
    from this 64 m result has (by omega)
  intro fuel
  induction fuel with
  | zero => exact fun m _ has high => absurd (high spot has) (by omega)
  | succ fuel ih =>
    intro m result has high
    obtain ⟨low, hasLow, least⟩ := exists_lowest has
    have bit := and_neg_eq_single hasLow least
    rw [foldSpots, lowestSpot_eq bit, bit]
    split
    next h => exact stops _ (by simpa [ne_zero_of_has has] using h)
    next =>
      by_cases same : spot = low
      · exact foldSpots_keeps keeps (same ▸ makes result)
      · refine ih _ _ (by simp [has, same]) fun t ht => ?_
        simp only [has_without, has_single] at ht
        have := high low hasLow
        have := least t ht.1
        have := Fin.val_ne_of_ne ht.2
        omega

end
