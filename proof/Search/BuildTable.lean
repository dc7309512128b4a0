import Std.Data.HashMap
import Search.Table

/-!
# Making the table

Nothing is proved about this file. `Table.isComplete` checks what it makes.
-/

def Views.countWays (cells : List Spot) : Views → Nat
  | nil => 0
  | cons region anchors others => area (narrowAnchors region anchors cells) + others.countWays cells

def boardViews : Views := .ofRests [maskOf board]

/-- The number of ways to lay the shape on the empty board, counting those that its symmetries make equal once. -/
def placements (shape : Shape) : Nat :=
  let toCorner (m : Mask) := slideFrom (corner m) m
  let alike := foldImages (start := 0) (m := shape.mask) fun count image =>
    if toCorner image == toCorner shape.mask then count + 1 else count
  boardViews.countWays shape.cells / alike

/-- Ranks shapes of one size, the highest rank going to the fewest placements, and lists them from the highest. -/
def ranked (shapes : Array Shape) : List Shape :=
  let sorted := (shapes.toList.map fun shape => (placements shape, shape)).mergeSort fun a b => a.1 ≥ b.1
  (sorted.mapIdx fun rank (_, shape) => { shape with rank }).reverse

/-- The fitting shapes with one more cell. Each grows from the first parent that it can: the one with the fewest
placements, which is the likeliest to have no room and so to spare the search a visit. -/
def nextSize (parents : List Shape) : List Shape := Id.run do
  let mut seen : Std.HashSet Key := {}
  let mut found := #[]
  for parent in parents do
    for cell in rim parent.mask do
      let child := parent.grow cell 0
      let key := child.key
      unless seen.contains key do
        seen := seen.insert key
        if fitsEveryDate child.cells then found := found.push child
  return ranked found

/-- The forests of at most `levels` levels that start at these shapes of one size, by their parent's size and mask. -/
def forests (shapes : List Shape) : (levels : Nat) → Std.HashMap Key Table
  | 0 => {}
  | levels + 1 =>
    let below := if levels == 0 then {} else forests (nextSize shapes) levels
    shapes.foldl (init := {}) fun found shape =>
      let cell := shape.cells.headD 0
      let parent : Key := ⟨shape.size - 1, without shape.mask (single cell)⟩
      let children := below.getD ⟨shape.size, shape.mask⟩ .empty
      found.insert parent (.node cell shape.rank children (found.getD parent .empty))

/-- The shapes of at most `limit` cells that fit on every date. -/
def buildTable (limit : Nat) : Table := (forests [Shape.empty.grow 0 0] limit).getD ⟨0, 0⟩ .empty
