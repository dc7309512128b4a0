import Std.Data.HashSet
import Search.Views

/-! # The table of the shapes that fit on every date, and the check that it misses none -/

structure Shape where
  size : Nat
  /-- Orders the shapes of one size. Any numbers will do. -/
  rank : Nat
  cells : List Spot
  mask : Mask

def Shape.empty : Shape := ⟨0, 0, [], 0⟩

@[inline] def Shape.grow (shape : Shape) (cell : Spot) (rank : Nat) : Shape :=
  ⟨shape.size + 1, rank, cell :: shape.cells, single cell ||| shape.mask⟩

/-- A forest in which each node adds a cell to the shape of its parent. -/
inductive Table where
  | empty
  | node (cell : Spot) (rank : Nat) (children siblings : Table)

/-- The shapes of a forest that hangs from `parent`, followed by `after`. -/
def Table.shapesBelow (parent : Shape) (after : List Shape) : Table → List Shape
  | empty => after
  | node cell rank children siblings =>
    let shape := parent.grow cell rank
    shape :: children.shapesBelow shape (siblings.shapesBelow parent after)

def Table.shapes (table : Table) : List Shape := table.shapesBelow .empty []

/-- Where a cell can be added to the shape. -/
def rim (m : Mask) : List Spot :=
  foldSpots (fun _ => false) (fun spots spot => spot :: spots) 64 (without (around m) m) []

/-- A shape's size and normal form. -/
structure Key where
  size : Nat
  form : Mask
  deriving DecidableEq, Hashable

def Shape.key (shape : Shape) : Key := ⟨shape.size, normalForm shape.mask⟩

/-- The table has the single cell. And if adding a cell to one of its shapes gives a shape of at most `limit` cells
that fits on every date, it has that shape too. -/
def Table.isComplete (table : Table) (limit : Nat) : Bool :=
  let listed := Std.HashSet.ofList (table.shapes.map Shape.key)
  listed.contains (Shape.empty.grow 0 0).key && table.shapes.all fun shape =>
    limit ≤ shape.size || (rim shape.mask).all fun cell =>
      let larger := shape.grow cell 0
      listed.contains larger.key || !fitsEveryDate larger.cells
