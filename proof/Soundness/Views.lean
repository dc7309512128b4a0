import Search.Views
import Soundness.Areas

/-! # Laying a shape never loses the way in which a true tiling lays it -/

/-- One of the views has an anchor that brings the shape within it and leaves a `Good` rest. -/
def Views.Admit (shape : Mask) (Good : Mask → Prop) : Views → Prop
  | nil => False
  | cons region anchors others =>
    (∃ anchor, Has anchors anchor ∧ within (slideTo anchor shape) region = true
      ∧ Good (without region (slideTo anchor shape)))
    ∨ others.Admit shape Good

section
variable {shape : Mask} {Good : Mask → Prop} {views : Views} {pending : List Spot}

theorem Views.admit_ofRests {rests rest anchor} (mem : rest ∈ rests) (turn : Turn)
    (inside : within (slideTo anchor shape) (turn.image rest) = true)
    (good : Good (without (turn.image rest) (slideTo anchor shape))) : (Views.ofRests rests).Admit shape Good := by
  have reaches {α : Type} {add : Views → α → Views} {items : List α} {item} (mem : item ∈ items)
      (keeps : ∀ views x, views.Admit shape Good → (add views x).Admit shape Good)
      (makes : ∀ views, (add views item).Admit shape Good) (start) : (items.foldl add start).Admit shape Good := by
    obtain ⟨before, after, rfl⟩ := List.append_of_mem mem
    rw [List.foldl_append, List.foldl_cons]
    exact List.foldlRecOn (motive := Views.Admit shape Good) _ _ (makes _) fun views h x _ => keeps views x h
  refine reaches mem (fun views m h => ?_) (fun views => ?_) _ <;> rw [foldImages_eq]
  · exact List.foldlRecOn (motive := Views.Admit shape Good) _ _ h fun _ h _ _ => .inr h
  · exact reaches (add := fun views (turn : Turn) => .cons (turn.image rest) (~~~0) views) turn.mem_turns
      (fun _ _ h => .inr h) (fun _ => .inl ⟨anchor, has_all _, inside, good⟩) _

/-- If a piece can be laid within a rest, the views of that rest admit its shape. -/
theorem Views.admit_of_laid {rests piece laid region} (mem : maskOf region ∈ rests)
    (same : Congruent (maskOf piece) shape) (isLaid : LaidAs piece laid) (inside : ∀ cell ∈ laid, cell ∈ region)
    (good : ∀ f, IsMotion f → Good (without (maskOf (region.map f)) (maskOf (laid.map f)))) :
    (Views.ofRests rests).Admit shape Good := by
  obtain ⟨f, hf, rfl⟩ := laidAs_iff.1 isLaid
  obtain ⟨g, hg, rfl⟩ := same.of_maskOf
  obtain ⟨turn, down, right, eq⟩ := exists_view hf hg
  have view := (turn.carries (maskOf region)).eq turn.isMotion
  have placed : slideTo (spotOf (down, right)) (maskOf (piece.map g)) = maskOf ((piece.map f).map turn.inSquare) := by
    rw [slideTo_maskOf, List.map_map, List.map_map, eq]
  refine admit_ofRests (anchor := spotOf (down, right)) mem turn ?_ ?_ <;> rw [view, placed]
  · refine within_iff.2 fun s has => ?_
    obtain ⟨cell, mem, rfl⟩ := has_maskOf.1 has
    exact has_maskOf_of_mem (List.map_subset _ (fun _ => inside _) mem)
  · exact good _ turn.isMotion

theorem tiled_without {pieces laid rest region} (tiles : Tiles pieces rest) (perm : (laid ++ rest).Perm region)
    (distinct : (region.map spotOf).Nodup) : Tiled pieces (without (maskOf region) (maskOf laid)) := by
  rw [← (perm.map spotOf).nodup_iff, List.map_append, List.nodup_append] at distinct
  refine ⟨rest, tiles, distinct.2.1, mask_ext fun s => ?_⟩
  have apart := distinct.2.2
  simp only [List.forall_mem_map] at apart
  simp only [has_without, has_maskOf, ← perm.mem_iff, List.mem_append]
  grind

theorem Views.admit_of_tiled {rests rest piece others} (mem : rest ∈ rests) (tiled : Tiled (piece :: others) rest)
    (same : Congruent (maskOf piece) shape) : (Views.ofRests rests).Admit shape (Tiled others) := by
  obtain ⟨region, ⟨laid, left, isLaid, tiles, perm⟩, distinct, rfl⟩ := tiled
  exact admit_of_laid mem same isLaid (fun _ h => perm.subset (List.mem_append_left _ h)) fun f hf =>
    tiled_without (tiles.move hf) (by simpa using perm.map f) (hf.distinct distinct)

/-! ## Narrowing -/

theorem has_narrowAnchors {region anchors anchor} (inside : within (slideTo anchor shape) region = true)
    (own : ∀ cell ∈ pending, Has shape cell) (has : Has anchors anchor) :
    Has (narrowAnchors region anchors pending) anchor := by
  induction pending generalizing anchors with
  | nil => exact has
  | cons cell cells ih =>
    rw [narrowAnchors, if_neg (by simpa using ne_zero_of_has has)]
    exact ih (fun c h => own c (.tail _ h)) (has_and.2 ⟨has, has_slideFrom inside (own cell (.head _))⟩)

theorem Views.Admit.narrow {cell} (admit : views.Admit shape Good) (own : Has shape cell) :
    (views.narrow cell).Admit shape Good := by
  induction views with
  | nil => exact admit
  | cons region anchors others ih =>
    rw [Views.narrow]
    rcases admit with ⟨anchor, has, inside, good⟩ | later
    · have kept := has_and.2 ⟨has, has_slideFrom inside own⟩
      rw [if_neg (by simpa using ne_zero_of_has kept)]
      exact .inl ⟨anchor, kept, inside, good⟩
    · split
      · exact ih later
      · exact .inr (ih later)

theorem narrowDates_admit {cell} {dates : List Views} (admit : ∀ views ∈ dates, views.Admit shape Good)
    (own : Has shape cell) :
    ∃ narrowed, narrowDates cell dates = some narrowed ∧ ∀ views ∈ narrowed, views.Admit shape Good := by
  induction dates with
  | nil => exact ⟨[], rfl, admit⟩
  | cons views dates ih =>
    obtain ⟨narrowed, eq, others⟩ := ih fun v h => admit v (.tail _ h)
    have first := (admit views (.head _)).narrow own
    rw [narrowDates, eq]
    split
    next empty => exact (empty ▸ first : Views.nil.Admit shape Good).elim
    next => exact ⟨_, rfl, List.forall_mem_cons.2 ⟨first, others⟩⟩

theorem Views.Admit.hasRoom (admit : views.Admit shape Good) (own : ∀ cell ∈ pending, Has shape cell) :
    views.hasRoom pending = true := by
  induction views with
  | nil => exact admit.elim
  | cons region anchors others ih =>
    rcases admit with ⟨anchor, has, inside, -⟩ | later
    · simp [Views.hasRoom, ne_zero_of_has (has_narrowAnchors inside own has)]
    · simp [Views.hasRoom, ih later]

/-! ## Going through the rests -/

theorem Views.Admit.foldRests {α : Type} {done : α → Bool} {add : α → Mask → α} {Found : α → Prop}
    (admit : views.Admit shape Good) (own : ∀ cell ∈ pending, Has shape cell)
    (keeps : ∀ result rest, Found result → Found (add result rest))
    (stops : ∀ result, done result = true → Found result)
    (makes : ∀ result rest, Good rest → Found (add result rest)) (result) :
    Found (views.foldRests done add shape pending result) := by
  suffices views.Admit shape Good ∨ Found result → Found (views.foldRests done add shape pending result)
    from this (.inl admit)
  clear admit
  induction views generalizing result with
  | nil => exact fun h => h.elim False.elim id
  | cons region anchors others ih =>
    intro h
    rw [Views.foldRests]
    split
    next stop => exact stops _ stop
    next =>
      rcases h with (⟨anchor, has, inside, good⟩ | later) | found
      · exact ih _ <| .inr <| foldSpots_reaches (fun _ _ => keeps _ _) stops (fun _ => makes _ _ good)
          (has_narrowAnchors inside own has) _
      · exact ih _ (.inl later)
      · exact ih _ (.inr (foldSpots_keeps (fun _ _ => keeps _ _) found))

theorem mem_dropOffering {areas profiles profile} (mem : profile ∈ dropOffering areas profiles) :
    profile ∈ profiles ∧ profile.offers areas = false := by
  unfold dropOffering at mem
  grind

variable {count : Nat} {others : List (List Cell)} {live : List Profile}
  (own : ∀ cell ∈ pending, Has shape cell) (arePieces : ∀ piece ∈ others, IsPiece piece) (few : others.length ≤ count)
include own arePieces few

theorem Views.Admit.not_failing (admit : views.Admit shape (Tiled others)) :
    ∀ failed ∈ views.failing count shape pending live, failed.sums ≠ (profileOf others).sums := by
  refine admit.foldRests
    (Found := fun (result : List Profile) => ∀ failed ∈ result, failed.sums ≠ (profileOf others).sums)
    own (fun _ _ found _ mem => found _ (mem_dropOffering mem).1) (by simp) (fun _ rest tiled failed mem same => ?_) _
  have refused := (mem_dropOffering mem).2
  have offered := tiled.offers arePieces few
  rw [Profile.offers] at refused offered
  rw [same, offered] at refused
  contradiction

theorem mem_stillLive {dates : List Views} (admit : ∀ views ∈ dates, views.Admit shape (Tiled others))
    (mem : profileOf others ∈ live) : profileOf others ∈ stillLive count shape pending dates live := by
  induction dates generalizing live with
  | nil => exact mem
  | cons views dates ih =>
    have ih {live} := ih (live := live) fun v h => admit v (.tail _ h)
    rw [stillLive, if_neg (by simpa using List.ne_nil_of_mem mem)]
    dsimp only
    split
    · exact ih mem
    · exact ih (List.mem_filter.2 ⟨mem, by simpa using (admit views (.head _)).not_failing own arePieces few⟩)

theorem Views.Admit.lay (admit : views.Admit shape (Tiled others)) (mem : profileOf others ∈ live) :
    ∃ rest ∈ views.lay count shape pending live, Tiled others rest := by
  refine admit.foldRests (Found := fun (rests : List Mask) => ∃ rest ∈ rests, Tiled others rest) own ?_ (by simp) ?_ _
  · rintro rests _ ⟨rest, mem, tiled⟩
    exact ⟨rest, by dsimp only; split <;> simp [mem], tiled⟩
  · intro rests rest tiled
    dsimp only
    rw [if_pos (List.any_eq_true.2 ⟨_, mem, tiled.offers arePieces few⟩)]
    exact ⟨rest, .head _, tiled⟩

end

/-! ## Dates -/

/-- These are the views of some rests, one of which the pieces tile. -/
def Views.TiledBy (views : Views) (pieces : List (List Cell)) : Prop :=
  ∃ rests, views = .ofRests rests ∧ ∃ rest ∈ rests, Tiled pieces rest

theorem distinctViews_tiledBy {rests pieces} :
    (∃ rest ∈ rests, Tiled pieces rest) → (distinctViews rests).TiledBy pieces
  | ⟨rest, mem, tiled⟩ =>
    ⟨_, rfl, _, List.mem_eraseDups.2 (List.mem_map_of_mem mem), tiled.congruent (congruent_leastImage .refl rest)⟩

theorem mem_tightestFirst {dates rests} : rests ∈ tightestFirst dates ↔ rests ∈ dates := by
  simp [tightestFirst]

theorem mem_freshDates {views} (mem : views ∈ freshDates) :
    ∃ date ∈ dates, views = .ofRests [maskOf (toCover date)] := by
  rw [freshDates] at mem
  obtain ⟨rests, sorted, rfl⟩ := List.mem_map.1 mem
  obtain ⟨date, isDate, rfl⟩ := List.mem_map.1 (mem_tightestFirst.1 sorted)
  exact ⟨date, isDate, rfl⟩

theorem SolvesEveryDate.tiledBy {pieces} (solves : SolvesEveryDate pieces) :
    ∀ views ∈ freshDates, views.TiledBy pieces := by
  intro views mem
  obtain ⟨date, isDate, rfl⟩ := mem_freshDates mem
  have distinct : (board.map spotOf).Nodup := by decide +kernel
  exact ⟨_, rfl, _, .head _, _, solves.2 date isDate, distinct.sublist (List.filter_sublist.map _), rfl⟩

theorem FitsEveryDate.passes {piece shape cells} (fits : FitsEveryDate piece) (same : Congruent (maskOf piece) shape)
    (own : ∀ cell ∈ cells, Has shape cell) : fitsEveryDate cells = true := by
  rw [fitsEveryDate, List.all_eq_true]
  intro views mem
  obtain ⟨date, isDate, rfl⟩ := mem_freshDates mem
  obtain ⟨laid, isLaid, inside⟩ := fits date isDate
  exact (Views.admit_of_laid (Good := fun _ => True) (.head _) same isLaid inside fun _ _ => trivial).hasRoom own
