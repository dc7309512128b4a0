import Search.Areas

/-! # Finding that given pieces do work, on the cells of the statement -/

def neighbours : Cell → List Cell
  | (r, c) => [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]

/-- Each cell but the last is next to a later one. -/
def eachTouchesLater : List Cell → Bool
  | [] => false
  | [_] => true
  | cell :: later => later.any (fun other => (neighbours other).contains cell) && eachTouchesLater later

def liesWithin (laid region : List Cell) : Bool := laid.all region.contains

/-- The ways to lay the piece on the board. -/
def layings (piece : List Cell) : List (List Cell) :=
  let anywhere := symmetries.flatMap fun symmetry => board.map fun target =>
    let first := symmetry (piece.headD (0, 0))
    piece.map fun cell => slide (target.1 - first.1) (target.2 - first.2) (symmetry cell)
  anywhere.filter (liesWithin · board)

/-- Backtracking, given the ways to lay each piece. The test of areas only saves time. -/
def findsTiling : (ways : List (List (List Cell))) → (region : List Cell) → Bool
  | [], region => region.isEmpty
  | ways :: others, region =>
    let profile := Profile.of (others.map fun ways => (ways.headD []).length)
    ways.any fun laid => liesWithin laid region &&
      let rest := region.filter (!laid.contains ·)
      profile.offers (neededAreas others.length (maskOf rest)) && findsTiling others rest
        && (laid ++ rest).isPerm region

def findsEveryTiling (pieces : List (List Cell)) : Bool :=
  let ways := pieces.map layings
  dates.all fun date => findsTiling ways (toCover date)

def findsEveryFit (piece : List Cell) : Bool :=
  let ways := layings piece
  dates.all fun date => ways.any (liesWithin · (toCover date))
