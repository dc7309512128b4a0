import Search.Areas

/-!
# Laying a shape on a date

The *rests* of a date are what the pieces so far, laid in some way, leave to be covered. A shape is never turned.
Instead each rest is seen in its eight images, called *views*. The *anchors* of a view are the slides that might
bring the shape within it, so one operation on words tries a cell of the shape under all 64 slides.

Throughout, `count` is the most pieces that may follow the one being laid.
-/

/-- The views of one date. This is a list, written out so that the masks are stored in place. -/
inductive Views where
  | nil
  | cons (region anchors : Mask) (others : Views)

def Views.ofRests (rests : List Mask) : Views :=
  rests.foldl (foldImages fun views image => .cons image (~~~0) views) .nil

/-- Keeps the anchors that bring each of the cells within the region. -/
def narrowAnchors (region anchors : Mask) : (cells : List Spot) → Mask
  | [] => anchors
  | cell :: cells => if anchors == 0 then 0 else narrowAnchors region (anchors &&& slideFrom cell region) cells

/-- The views once the shape has gained a cell, less those with no room for it. -/
def Views.narrow (cell : Spot) : Views → Views
  | nil => nil
  | cons region anchors others =>
    let anchors := anchors &&& slideFrom cell region
    if anchors == 0 then others.narrow cell else cons region anchors (others.narrow cell)

/-- Narrows each date, or gives `none` if one of them has no room. -/
def narrowDates (cell : Spot) : List Views → Option (List Views)
  | [] => some []
  | views :: dates =>
    match views.narrow cell with
    | .nil => none
    | views => (narrowDates cell dates).map (views :: ·)

def Views.hasRoom (cells : List Spot) : Views → Bool
  | nil => false
  | cons region anchors others => narrowAnchors region anchors cells != 0 || others.hasRoom cells

/-- Folds over what each way of laying the shape leaves, until the result is `done`. `pending` lists those of its
cells that the anchors do not yet allow for. -/
@[specialize] def Views.foldRests {α : Type} (done : α → Bool) (add : α → Mask → α) (shape : Mask)
    (pending : List Spot) (views : Views) (result : α) : α :=
  match views with
  | nil => result
  | cons region anchors others =>
    if done result then result
    else others.foldRests done add shape pending <|
      foldSpots done (fun result anchor => add result (without region (slideTo anchor shape))) 64
        (narrowAnchors region anchors pending) result

/-- Drops the profiles that offer the areas. Usually all do or none does, and then no list is built. -/
def dropOffering (areas : Areas) (profiles : List Profile) : List Profile :=
  if areas == 1 then []
  else if profiles.any (·.offers areas) then profiles.filter (!·.offers areas) else profiles

/-- The profiles that can fill nothing that the shape leaves of this date. -/
def Views.failing (count : Nat) (shape : Mask) (pending : List Spot) (views : Views) (profiles : List Profile) :
    List Profile :=
  views.foldRests List.isEmpty (shape := shape) (pending := pending) (result := profiles) fun profiles rest =>
    dropOffering (neededAreas count rest) profiles

/-- The profiles that fail on none of the dates. -/
def stillLive (count : Nat) (shape : Mask) (pending : List Spot) : List Views → List Profile → List Profile
  | [], live => live
  | views :: dates, live =>
    if live.isEmpty then []
    else
      let failed := views.failing count shape pending live
      if failed.isEmpty then stillLive count shape pending dates live
      else stillLive count shape pending dates (live.filter fun profile => !failed.any (·.sums == profile.sums))

/-- What the shape can leave of this date, for a live profile to fill. -/
def Views.lay (count : Nat) (shape : Mask) (pending : List Spot) (live : List Profile) (views : Views) : List Mask :=
  views.foldRests (fun _ => false) (shape := shape) (pending := pending) (result := []) fun rests rest =>
    let areas := neededAreas count rest
    if live.any (·.offers areas) then rest :: rests else rests

/-- A guess at how easily further pieces fit, which only orders the dates. A rest counts about 1.4 times more for each
2 by 2 block in it, and 5 times more if it is in one part. These weights were the quickest on a sample of the run. -/
def openness (rests : List Mask) : Nat :=
  rests.foldl (init := 0) fun sum (rest : Mask) =>
    let blocks := area (rest &&& rest >>> 1 &&& rest >>> 8 &&& rest >>> 9)
    let weight := (2 + blocks % 2) * (single (Fin.ofNat 64 (blocks / 2))).toNat
    sum + if neededAreas 1 rest == 1 then 5 * weight else weight

def tightestFirst (dates : List (List Mask)) : List (List Mask) :=
  ((dates.map fun rests => (openness rests, rests)).mergeSort fun a b => a.1 ≤ b.1).map (·.2)

/-- The views of the rests, less repeats. A symmetric shape leaves each rest several times. -/
def distinctViews (rests : List Mask) : Views := .ofRests (rests.map (leastImage id)).eraseDups

/-- The 366 dates with no piece laid. -/
def freshDates : List Views := (tightestFirst (dates.map fun date => [maskOf (toCover date)])).map .ofRests

def fitsEveryDate (cells : List Spot) : Bool := freshDates.all (·.hasRoom cells)
