import Search.Refute
import Soundness.Table

/-! # The search never refutes a set that solves every date -/

/-- The walk through the table comes to each wanted shape that the dates admit. -/
theorem Table.allFitting_tests {table : Table} {largest wanted test parent Good} {shape : Shape} {dates : List Views}
    (all : table.allFitting largest wanted test parent dates = true) (lists : table.Lists shape parent)
    (small : shape.size ≤ largest) (isWanted : wanted shape = true)
    (admit : ∀ views ∈ dates, views.Admit shape.mask Good) :
    ∃ pending narrowed, test shape pending narrowed = true ∧ (∀ cell ∈ pending, Has shape.mask cell)
      ∧ ∀ views ∈ narrowed, views.Admit shape.mask Good := by
  induction table generalizing parent dates with
  | empty => exact lists.elim
  | node cell rank children siblings below beside =>
    rw [allFitting, Bool.and_eq_true] at all
    obtain ⟨here, later⟩ := all
    have added : Has (parent.grow cell rank).mask cell := by simp [Shape.grow]
    rcases lists with rfl | lists | lists
    · obtain ⟨narrowed, eq, admit'⟩ := narrowDates_admit admit added
      simp only [eq, isWanted, Bool.not_true, Bool.false_or] at here
      split at here
      · exact ⟨_, _, here, by simpa using added, admit⟩
      · exact ⟨_, _, (Bool.and_eq_true_iff.1 here).1, nofun, admit'⟩
    · obtain ⟨larger, contains, -⟩ := lists.extends
      obtain ⟨narrowed, eq, admit'⟩ := narrowDates_admit admit (contains _ added)
      have inner : children.isEmpty = false := by cases children; exact lists.elim; rfl
      rw [if_neg (by simp [inner]; omega), eq] at here
      exact below (Bool.and_eq_true_iff.1 here).2 lists admit'
    · exact beside later lists admit

theorem le_largestNextSize {profiles profile} (mem : profile ∈ profiles) :
    profile.sizes.headD 0 ≤ largestNextSize profiles := by
  induction mem with
  | head => exact Nat.le_max_left ..
  | tail _ _ ih => exact Nat.le_trans ih (Nat.le_max_right ..)

theorem mem_byNextSize {profiles piece others largest} (mem : profileOf (piece :: others) ∈ profiles)
    (small : piece.length ≤ largest) : profileOf others ∈ (byNextSize largest profiles).getD piece.length [] := by
  simp only [byNextSize, Array.getD, Array.size_ofFn, Nat.lt_succ_of_le small, dite_true, Array.getInternal_eq_getElem,
    Array.getElem_ofFn]
  exact List.mem_map.2 ⟨_, List.mem_filter.2 ⟨mem, by simp [profileOf, Profile.of]⟩, rfl⟩

/-- The heart of the proof. Take pieces in the order of their shapes. If their profile is live, and they tile a rest
of each date, then the search comes to the first of them, and the same then holds of the others. -/
theorem Table.not_refutes {table : Table} {shapeOf : List Cell → Shape} {count wanted profiles pieces}
    {dates : List Views}
    (listed : ∀ piece ∈ pieces, IsPiece piece ∧ shapeOf piece ∈ table.shapes ∧ (shapeOf piece).Shows piece)
    (sorted : pieces.Pairwise fun a b => (shapeOf a).mayPrecede (shapeOf b)) (few : pieces.length ≤ count)
    (isWanted : ∀ piece ∈ pieces.head?, wanted (shapeOf piece) = true) (live : profileOf pieces ∈ profiles)
    (tiled : ∀ views ∈ dates, views.TiledBy pieces) : table.refutes count wanted profiles dates ≠ true := by
  induction count generalizing wanted profiles pieces dates with
  | zero => simpa [refutes] using List.ne_nil_of_mem live
  | succ count ih =>
    intro refuted
    rw [refutes, Bool.and_eq_true] at refuted
    obtain _ | ⟨piece, others⟩ := pieces
    · exact absurd (List.all_eq_true.1 refuted.1 _ live) (by decide)
    obtain ⟨⟨-, inTable, shows⟩, listed⟩ := List.forall_mem_cons.1 listed
    obtain ⟨precedes, sorted⟩ := List.pairwise_cons.1 sorted
    have arePieces (p h) := (listed p h).1
    have few : others.length ≤ count := Nat.le_of_succ_le_succ few
    have own := valid inTable
    have small : piece.length ≤ largestNextSize profiles := le_largestNextSize live
    have admit (views) (mem : views ∈ dates) : views.Admit (shapeOf piece).mask (Tiled others) := by
      obtain ⟨rests, rfl, rest, mem, tiles⟩ := tiled views mem
      exact Views.admit_of_tiled mem tiles shows.congruent
    obtain ⟨pending, narrowed, tested, ownPending, admitNarrowed⟩ := allFitting_tests refuted.2 (mem_shapes.1 inTable)
      (shows.size ▸ small) (isWanted piece rfl) fun views mem => admit views (List.mem_of_mem_take mem)
    have stays := mem_stillLive own arePieces few (dates := dates.drop narrowedDates)
      (fun views mem => admit views (List.mem_of_mem_drop mem))
      (mem_stillLive ownPending arePieces few admitNarrowed (mem_byNextSize live small))
    rw [shows.size, Bool.or_eq_true, List.isEmpty_iff, List.any_eq_true] at tested
    obtain ⟨⟨laid, kept⟩, -, deeper⟩ := tested.resolve_left (List.ne_nil_of_mem stays)
    refine ih listed sorted few (fun next h => precedes next (List.mem_of_mem_head? h)) stays ?_ deeper
    refine List.forall_mem_map.2 fun rests mem => ?_
    obtain ⟨views, taken, rfl⟩ := List.mem_map.1 (mem_tightestFirst.1 (List.mem_of_mem_take mem))
    exact distinctViews_tiledBy ((admit views (List.mem_of_mem_take taken)).lay own arePieces few stays)

theorem SolvesEveryDate.reorder {pieces others} (solves : SolvesEveryDate pieces) (perm : pieces.Perm others) :
    SolvesEveryDate others :=
  ⟨fun piece mem => solves.1 piece (perm.mem_iff.2 mem), fun date mem => (solves.2 date mem).reorderPieces perm⟩

theorem SolvesEveryDate.total {pieces} (solves : SolvesEveryDate pieces) : (sizesOf pieces).sum = 41 :=
  (solves.2 ((0, 0), (2, 0)) (by decide +kernel)).length.trans (by decide +kernel)

/-- In each set of `count` or fewer pieces that solves every date, every piece has fewer than `size` cells. -/
def PiecesBelow (count size : Nat) : Prop :=
  ∀ pieces, pieces.length ≤ count → SolvesEveryDate pieces → ∀ piece ∈ pieces, piece.length < size

theorem Table.complete_of_run {table : Table} {count smallest largest}
    (run : table.refutesSizes count smallest largest = true) : table.isComplete largest = true :=
  (Bool.and_eq_true_iff.1 run).1

/-- A run lowers the bound on the size of a piece from `largest` to below `smallest`. -/
theorem PiecesBelow.lower {table : Table} {count smallest largest} (below : PiecesBelow count (largest + 1))
    (run : table.refutesSizes count smallest largest = true) : PiecesBelow count smallest := by
  obtain ⟨complete, refuted⟩ := Bool.and_eq_true_iff.1 run
  intro pieces few solves large hlarge
  refine Nat.lt_of_not_le fun isLarge => ?_
  have small (piece) (mem : piece ∈ pieces) := Nat.le_of_lt_succ (below pieces few solves piece mem)
  have shapes (piece) : ∃ shape : Shape, piece ∈ pieces → shape ∈ table.shapes ∧ shape.Shows piece := by
    by_cases mem : piece ∈ pieces
    · exact (Table.lists_piece complete (solves.1 piece mem) (solves.fits mem) (small piece mem)).imp fun _ h _ => h
    · exact ⟨.empty, fun h => absurd h mem⟩
  obtain ⟨shapeOf, shapes⟩ := Classical.axiomOfChoice shapes
  obtain ⟨ordered, perm, sorted⟩ : ∃ ordered : List (List Cell), ordered.Perm pieces ∧
      ordered.Pairwise fun a b => (shapeOf a).mayPrecede (shapeOf b) :=
    ⟨_, List.mergeSort_perm .., List.pairwise_mergeSort (le := fun a b => (shapeOf a).mayPrecede (shapeOf b))
      (by grind [Shape.mayPrecede]) (by grind [Shape.mayPrecede]) pieces⟩
  have solves := solves.reorder perm.symm
  simp only [← perm.mem_iff] at small shapes hlarge
  rw [← perm.length_eq] at few
  have falling : ordered.Pairwise fun a b => a.length ≥ b.length := sorted.imp_of_mem fun ha hb precedes => by
    rw [← (shapes _ ha).2.size, ← (shapes _ hb).2.size]
    grind [Shape.mayPrecede]
  refine Table.not_refutes (fun piece mem => ⟨solves.1 piece mem, shapes piece mem⟩) sorted few ?_ ?_
    solves.tiledBy refuted
  · intro leader first
    obtain ⟨others, rfl⟩ := List.head?_eq_some_iff.1 first
    have size := (shapes leader (.head _)).2.size
    have : large.length ≤ leader.length := by
      rcases List.mem_cons.1 hlarge with rfl | later
      · exact Nat.le_refl _
      · exact List.rel_of_pairwise_cons falling later
    exact decide_eq_true (by omega)
  · refine List.mem_map_of_mem (solves.total ▸ mem_partitions (by simpa) ?_ (List.pairwise_map.2 falling))
    exact List.forall_mem_map.2 fun piece mem => ⟨List.length_pos_iff.2 (solves.1 piece mem).1, small piece mem⟩

/-- Once no size is left for a piece, there is no set. -/
theorem PiecesBelow.none {count} (below : PiecesBelow count 1) (pieces) (few : pieces.length ≤ count) :
    ¬ SolvesEveryDate pieces := by
  intro solves
  obtain _ | ⟨piece, others⟩ := pieces
  · exact absurd solves.total (by decide)
  · have := below _ few solves piece (.head _)
    have := List.length_pos_iff.2 (solves.1 piece (.head _)).1
    omega
