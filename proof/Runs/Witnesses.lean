import Search

theorem sixTile : findsEveryTiling sixPieces = true := by native_decide

/-- The piece of results/bounds/22-cpsat.json, with each cell next to an earlier one. -/
def pieceOf22 : List Cell := [
  (0, 0), (0, 1), (0, 2), (0, 3), (0, 4), (0, 5), (1, 0), (1, 1), (1, 3), (1, 4), (2, 0),
  (2, 1), (2, 3), (3, 0), (3, 3), (3, 2), (3, 4), (3, 5), (2, 5), (4, 3), (4, 4), (4, 5)]

theorem pieceOf22Fits : findsEveryFit pieceOf22 = true := by native_decide
