import Search.Witness

/-! # What the search for tilings finds is a tiling -/

theorem adjacent_of_mem_neighbours {a b} (mem : b ∈ neighbours a) : Adjacent a b := by
  simpa [neighbours, Adjacent] using mem

theorem Adjacent.symm : ∀ {a b}, Adjacent a b → Adjacent b a := by
  rintro ⟨_, _⟩ ⟨_, _⟩
  simp only [Adjacent, Prod.mk.injEq]
  omega

theorem Walk.trans {cells a b c} (first : Walk cells a b) (second : Walk cells b c) : Walk cells a c := by
  induction second with
  | stay => exact first
  | step _ adjacent mem ih => exact ih.step adjacent mem

theorem walks_of_eachTouchesLater {cells part} (touches : eachTouchesLater part = true) (sub : part ⊆ cells) :
    ∃ hub, ∀ cell ∈ part, Walk cells hub cell ∧ Walk cells cell hub := by
  fun_induction eachTouchesLater part with
  | case1 => contradiction
  | case2 only => exact ⟨only, by simp [Walk.stay]⟩
  | case3 cell later _ ih =>
    simp only [Bool.and_eq_true, List.any_eq_true, List.contains_iff_mem] at touches
    obtain ⟨⟨other, mem, near⟩, touches⟩ := touches
    obtain ⟨inside, sub⟩ := List.cons_subset.1 sub
    obtain ⟨hub, walks⟩ := ih touches sub
    have adjacent := adjacent_of_mem_neighbours near
    exact ⟨hub, List.forall_mem_cons.2 ⟨⟨(walks other mem).1.step adjacent inside,
      (Walk.stay.step adjacent.symm (sub mem)).trans (walks other mem).2⟩, walks⟩⟩

/-- Distinct cells, each of which is next to an earlier one, are a piece. -/
theorem isPiece_of_order {cells : List Cell} (h : cells ≠ [] ∧ cells.Nodup ∧ eachTouchesLater cells.reverse = true) :
    IsPiece cells := by
  obtain ⟨hub, walks⟩ := walks_of_eachTouchesLater (cells := cells) h.2.2 (by simp)
  exact ⟨h.1, h.2.1, fun a ha b hb => (walks a (by simpa)).2.trans (walks b (by simpa)).1⟩

theorem laidAs_of_mem_layings {piece laid} (mem : laid ∈ layings piece) : LaidAs piece laid := by
  obtain ⟨symmetry, listed, mem⟩ := List.mem_flatMap.1 (List.mem_filter.1 mem).1
  obtain ⟨_, -, rfl⟩ := List.mem_map.1 mem
  exact ⟨symmetry, listed, _, _, rfl⟩

theorem tiles_of_findsTiling {pieces region} (found : findsTiling (pieces.map layings) region = true) :
    Tiles pieces region := by
  induction pieces generalizing region with
  | nil => exact List.isEmpty_iff.1 found
  | cons piece others ih =>
    simp only [List.map_cons, findsTiling, List.any_eq_true, Bool.and_eq_true, List.isPerm_iff] at found
    obtain ⟨laid, mem, -, ⟨-, found⟩, perm⟩ := found
    exact ⟨laid, _, laidAs_of_mem_layings mem, ih found, perm⟩

theorem tiles_of_findsEveryTiling {pieces} (found : findsEveryTiling pieces = true) :
    ∀ date ∈ dates, Tiles pieces (toCover date) :=
  fun date mem => tiles_of_findsTiling (List.all_eq_true.1 found date mem)

theorem fits_of_findsEveryFit {piece} (found : findsEveryFit piece = true) : FitsEveryDate piece := by
  intro date mem
  obtain ⟨laid, mem, inside⟩ := List.any_eq_true.1 (List.all_eq_true.1 found date mem)
  exact ⟨laid, laidAs_of_mem_layings mem, fun cell h => List.contains_iff_mem.1 (List.all_eq_true.1 inside cell h)⟩
