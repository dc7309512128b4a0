import Soundness.Bits
import Soundness.Motions

/-!
# The operations on masks are motions

Each distributes over unions, so it is enough that the kernel tries it on every single spot.
-/

theorem IsMotion.spot_congr {f} (hf : IsMotion f) {a b} (h : spotOf a = spotOf b) : spotOf (f a) = spotOf (f b) := by
  obtain ⟨⟨s, r, c⟩, down, right, hf⟩ := hf
  simp only [spotOf_eq_iff, hf, slide_eq, Turn.apply] at h ⊢
  cases s <;> cases r <;> cases c <;> simp only [Bool.false_eq_true, if_true, if_false] <;> omega

theorem IsMotion.spot_iff {f} (hf : IsMotion f) {a b} : spotOf (f a) = spotOf (f b) ↔ spotOf a = spotOf b := by
  obtain ⟨g, hg, undoes, -⟩ := hf.inverse
  exact ⟨fun h => by simpa [undoes] using hg.spot_congr h, hf.spot_congr⟩

/-- The motion takes the first mask to the second. -/
def Carries (move : Cell → Cell) (a b : Mask) : Prop := ∀ cell, Has b (spotOf (move cell)) ↔ Has a (spotOf cell)

theorem Carries.trans {f g a b c} (first : Carries f a b) (second : Carries g b c) : Carries (g ∘ f) a c :=
  fun cell => (second _).trans (first cell)

theorem IsMotion.carries {f} (hf : IsMotion f) (cells : List Cell) :
    Carries f (maskOf cells) (maskOf (cells.map f)) := by
  intro cell
  simp only [has_maskOf, List.mem_map]
  constructor
  · rintro ⟨_, ⟨a, mem, rfl⟩, same⟩
    exact ⟨a, mem, hf.spot_iff.1 same⟩
  · exact fun ⟨a, mem, same⟩ => ⟨_, ⟨a, mem, rfl⟩, hf.spot_congr same⟩

theorem Carries.eq {f cells m} (h : Carries f (maskOf cells) m) (hf : IsMotion f) : m = maskOf (cells.map f) := by
  obtain ⟨g, -, -, undone⟩ := hf.inverse
  refine mask_ext fun s => ?_
  simpa [undone] using (h (g (cellOf s))).trans (hf.carries cells _).symm

/-! ## Operations that distribute over unions -/

def Distributes (op : Mask → Mask) : Prop := op 0 = 0 ∧ ∀ a b, op (a ||| b) = op a ||| op b

namespace Distributes
variable {f g : Mask → Mask}

theorem id : Distributes fun m => m := ⟨rfl, fun _ _ => rfl⟩

theorem comp (hf : Distributes f) (hg : Distributes g) : Distributes fun m => f (g m) := by
  simp [Distributes, hf.1, hf.2, hg.1, hg.2]

theorem or (hf : Distributes f) (hg : Distributes g) : Distributes fun m => f m ||| g m :=
  ⟨by simp [hf.1, hg.1], fun a b => by simp only [hf.2, hg.2]; ac_rfl⟩

theorem and (hf : Distributes f) (k : Mask) : Distributes fun m => f m &&& k :=
  ⟨by simp [hf.1], fun a b => mask_ext fun s => by simp [hf.2, or_and_right]⟩

theorem left (hf : Distributes f) (k : Mask) : Distributes fun m => f m <<< k := by
  simp [Distributes, hf.1, hf.2, UInt64.shiftLeft_or]

theorem right (hf : Distributes f) (k : Mask) : Distributes fun m => f m >>> k := by
  simp [Distributes, hf.1, hf.2, UInt64.shiftRight_or]

theorem slideDown (rows) : Distributes (slideDown rows) := (id.left _).or (id.right _)

theorem slideRight (columns) : Distributes (slideRight columns) := ((id.and _).left _).or ((id.and _).right _)

theorem swapBits (low distance) : Distributes (swapBits low distance) :=
  (((id.and _).left _).or ((id.right _).and _)).or (id.and _)

theorem carries {move} (hf : Distributes f) (isMotion : IsMotion move)
    (singles : ∀ spot, f (single spot) = single (spotOf (move (cellOf spot)))) (m) : Carries move m (f m) := by
  obtain ⟨cells, rfl⟩ := exists_maskOf m
  suffices f (maskOf cells) = maskOf (cells.map move) from this ▸ isMotion.carries cells
  induction cells with
  | nil => exact hf.1
  | cons cell cells ih =>
    rw [maskOf, hf.2, ih, singles, isMotion.spot_congr (spotOf_cellOf (spotOf cell))]
    rfl

end Distributes

/-! ## Slides -/

theorem slideTo_carries (spot m) : Carries (slide (cellOf spot).1 (cellOf spot).2) m (slideTo spot m) :=
  Distributes.carries (f := slideTo spot) ((Distributes.slideDown _).comp (.slideRight _)) (.slide ..)
    (by revert spot; decide +kernel) m

theorem slideFrom_carries (spot m) : Carries (slide (-(cellOf spot).1) (-(cellOf spot).2)) m (slideFrom spot m) :=
  Distributes.carries (f := slideFrom spot) ((Distributes.slideDown _).comp (.slideRight _)) (.slide ..)
    (by revert spot; decide +kernel) m

/-- An anchor that brings the shape within the region survives narrowing by any of the shape's cells. -/
theorem has_slideFrom {shape region anchor cell} (inside : within (slideTo anchor shape) region = true)
    (has : Has shape cell) : Has (slideFrom cell region) anchor := by
  have moved := within_iff.1 inside _ ((slideTo_carries anchor shape (cellOf cell)).2 (by simpa))
  have back := (slideFrom_carries cell region _).2 moved
  rwa [show slide _ _ _ = cellOf anchor by simp only [slide_eq]; ext <;> simp only <;> omega, spotOf_cellOf] at back

theorem slideTo_maskOf (down right cells) :
    slideTo (spotOf (down, right)) (maskOf cells) = maskOf (cells.map (slide down right)) := by
  refine Carries.eq (fun cell => ?_) (.slide ..)
  rw [← slideTo_carries (spotOf (down, right)) (maskOf cells) cell]
  have := spotOf_eq_iff.1 (spotOf_cellOf (spotOf (down, right)))
  refine iff_of_eq (congrArg _ (spotOf_eq_iff.2 ?_))
  simp only [slide_eq] at this ⊢
  omega

theorem has_around {m a b} (has : Has m (spotOf a)) (adjacent : Adjacent a b) : Has (around m) (spotOf b) := by
  have down := ((Distributes.slideDown 1).carries (.slide 1 0) (by decide +kernel) m a).2 has
  have up := ((Distributes.slideDown 7).carries (.slide (-1) 0) (by decide +kernel) m a).2 has
  have right := ((Distributes.slideRight 1).carries (.slide 0 1) (by decide +kernel) m a).2 has
  have left := ((Distributes.slideRight 7).carries (.slide 0 (-1)) (by decide +kernel) m a).2 has
  simp only [slide_eq, Int.add_zero, ← Int.sub_eq_add_neg] at down up right left
  rcases adjacent with rfl | rfl | rfl | rfl <;> simp [around, down, up, right, left]

/-! ## Turns and flips -/

def Turn.image (turn : Turn) (m : Mask) : Mask :=
  let m := if turn.swap then flipDiagonal m else m
  let m := if turn.negateRow then flipRows m else m
  if turn.negateColumn then flipColumns m else m

def Turn.inSquare (turn : Turn) (cell : Cell) : Cell :=
  slide (if turn.negateRow then 6 else 0) (if turn.negateColumn then 6 else 0) (turn.apply cell)

theorem Turn.isMotion (turn : Turn) : IsMotion turn.inSquare := ⟨turn, _, _, fun _ => rfl⟩

theorem Turn.carries (turn : Turn) (m) : Carries turn.inSquare m (turn.image m) := by
  have swaps (a b c d e f) : Distributes fun m => swapBits a b (swapBits c d (swapBits e f m)) :=
    (Distributes.swapBits a b).comp ((Distributes.swapBits c d).comp (.swapBits e f))
  have perhaps (flag : Bool) {op} (h : Distributes op) : Distributes fun m => if flag then op m else m := by
    cases flag
    · exact .id
    · exact h
  have diagonal : Distributes flipDiagonal := swaps ..
  have rows : Distributes flipRows := (Distributes.slideDown 7).comp (swaps ..)
  have columns : Distributes flipColumns := (Distributes.slideRight 7).comp (swaps ..)
  have all : Distributes turn.image :=
    (perhaps turn.negateColumn columns).comp ((perhaps turn.negateRow rows).comp (perhaps turn.swap diagonal))
  refine all.carries turn.isMotion ?_ m
  clear all
  obtain ⟨s, r, c⟩ := turn
  revert s r c
  decide +kernel

def turns : List Turn := [
  ⟨false, false, false⟩, ⟨false, true, false⟩, ⟨false, false, true⟩, ⟨false, true, true⟩,
  ⟨true, false, false⟩, ⟨true, true, false⟩, ⟨true, false, true⟩, ⟨true, true, true⟩]

theorem Turn.mem_turns : ∀ turn : Turn, turn ∈ turns := by
  rintro ⟨_ | _, _ | _, _ | _⟩ <;> simp [turns]

theorem foldImages_eq {α} (add : α → Mask → α) (start m) :
    foldImages add start m = turns.foldl (fun result turn => add result (turn.image m)) start := by
  simp [foldImages, turns, Turn.image]

/-! ## Congruent masks -/

def Congruent (a b : Mask) : Prop := ∃ move, IsMotion move ∧ Carries move a b

namespace Congruent
variable {a b c : Mask}

theorem refl (a) : Congruent a a := ⟨id, .id, fun _ => .rfl⟩

theorem trans : Congruent a b → Congruent b c → Congruent a c
  | ⟨_, hf, first⟩, ⟨_, hg, second⟩ => ⟨_, hg.comp hf, first.trans second⟩

theorem symm : Congruent a b → Congruent b a := by
  rintro ⟨f, hf, carries⟩
  obtain ⟨g, hg, -, undone⟩ := hf.inverse
  exact ⟨g, hg, fun cell => by simpa [undone] using (carries (g cell)).symm⟩

theorem of_maskOf {cells} : Congruent (maskOf cells) b → ∃ move, IsMotion move ∧ b = maskOf (cells.map move)
  | ⟨f, hf, carries⟩ => ⟨f, hf, carries.eq hf⟩

end Congruent

theorem IsMotion.congruent {f} (hf : IsMotion f) (cells) : Congruent (maskOf cells) (maskOf (cells.map f)) :=
  ⟨f, hf, hf.carries cells⟩

theorem congruent_leastImage {adjust} (h : ∀ m, Congruent m (adjust m)) (m) : Congruent m (leastImage adjust m) := by
  rw [leastImage, foldImages_eq]
  refine List.foldlRecOn (motive := Congruent m) _ _ (h m) fun least good turn _ => ?_
  dsimp only
  split
  · exact .trans ⟨_, turn.isMotion, turn.carries m⟩ (h _)
  · exact good

theorem congruent_normalForm (m) : Congruent m (normalForm m) :=
  congruent_leastImage (fun m => ⟨_, .slide .., slideFrom_carries _ m⟩) m

/-- However a piece is laid, one view shows it as a slide of its shape. -/
theorem exists_view {laid shape} (hl : IsMotion laid) (hs : IsMotion shape) :
    ∃ (turn : Turn) (down right : Int), turn.inSquare ∘ laid = slide down right ∘ shape := by
  obtain ⟨back, hb, undoes, -⟩ := hl.inverse
  obtain ⟨turn, down, right, h⟩ := hs.comp hb
  refine ⟨turn, (if turn.negateRow then 6 else 0) - down, (if turn.negateColumn then 6 else 0) - right, ?_⟩
  funext cell
  have := h (laid cell)
  simp only [Function.comp, undoes] at this
  simp only [Function.comp, this, Turn.inSquare, slide_eq, Prod.mk.injEq]
  omega
