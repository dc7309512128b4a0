/-!
# What is claimed

The puzzle and four claims about it. This file imports nothing; `Theorems.lean` proves the claims.
To read it: `[a, b]` is a list, `++` joins lists, `∈` is "is in", `∀` is "for all", `∃` is "there is",
`∧` is "and", `∨` is "or", `→` is "implies", `¬` is "not", and a `Prop` is something true or false.
-/

/-- A square of the endless grid: (row, column). Rows count downwards and columns to the right. -/
abbrev Cell := Int × Int

/-- The cell of each month, from January to December, with its number of days in a leap year. -/
def months : List (Cell × Nat) := [
  ((0, 0), 31), ((0, 1), 29), ((0, 2), 31), ((0, 3), 30), ((0, 4), 31), ((0, 5), 30),
  ((1, 0), 31), ((1, 1), 31), ((1, 2), 30), ((1, 3), 31), ((1, 4), 30), ((1, 5), 31)]

/-- The cell of each day, from 1 to 31. -/
def days : List Cell := [
  (2, 0), (2, 1), (2, 2), (2, 3), (2, 4), (2, 5), (2, 6),
  (3, 0), (3, 1), (3, 2), (3, 3), (3, 4), (3, 5), (3, 6),
  (4, 0), (4, 1), (4, 2), (4, 3), (4, 4), (4, 5), (4, 6),
  (5, 0), (5, 1), (5, 2), (5, 3), (5, 4), (5, 5), (5, 6),
  (6, 0), (6, 1), (6, 2)]

/-- The board is the 12 months and the 31 days. -/
def board : List Cell := months.map (fun (month, _) => month) ++ days

/-- The 366 dates, each as its two cells. A month of `n` days goes with each of the first `n` days. -/
def dates : List (Cell × Cell) :=
  months.flatMap fun (month, n) => (days.take n).map fun day => (month, day)

/-- What the pieces must cover on a date: the board, less that month and that day. -/
def toCover : Cell × Cell → List Cell
  | (month, day) => board.filter fun cell => cell ≠ month ∧ cell ≠ day

/-- Two cells share a side. -/
def Adjacent : Cell → Cell → Prop
  | (r, c), other => other = (r + 1, c) ∨ other = (r - 1, c) ∨ other = (r, c + 1) ∨ other = (r, c - 1)

/-- `Walk cells a b`: one can go from `a` to `b`, each step being onto an adjacent cell among `cells`. -/
inductive Walk (cells : List Cell) : Cell → Cell → Prop
  | stay {a} : Walk cells a a
  | step {a b c} : Walk cells a b → Adjacent b c → c ∈ cells → Walk cells a c

/-- A piece has a cell, names no cell twice (`Nodup`), and is connected. It may have any size, and holes. -/
def IsPiece (cells : List Cell) : Prop :=
  cells ≠ [] ∧ cells.Nodup ∧ ∀ a ∈ cells, ∀ b ∈ cells, Walk cells a b

/-- The eight symmetries of the square: four turns, then four flips. -/
def symmetries : List (Cell → Cell) := [
  fun (r, c) => (r, c), fun (r, c) => (c, -r), fun (r, c) => (-r, -c), fun (r, c) => (-c, r),
  fun (r, c) => (r, -c), fun (r, c) => (c, r), fun (r, c) => (-r, c), fun (r, c) => (-c, -r)]

/-- Moves a cell down and to the right. Negative amounts go up and to the left. -/
def slide (down right : Int) : Cell → Cell
  | (r, c) => (r + down, c + right)

/-- `laid` is the piece after one of the symmetries and a slide. -/
def LaidAs (piece laid : List Cell) : Prop :=
  ∃ symmetry ∈ symmetries, ∃ down right, laid = piece.map fun cell => slide down right (symmetry cell)

/-- The pieces, each laid once, cover each cell of the region exactly once, and nothing else. No pieces tile
only the empty region. Otherwise the first piece is laid, the others tile some `rest`, and together these
are the region's cells in some order (`Perm`). -/
def Tiles : List (List Cell) → List Cell → Prop
  | [], region => region = []
  | piece :: others, region => ∃ laid rest, LaidAs piece laid ∧ Tiles others rest ∧ (laid ++ rest).Perm region

/-- All are pieces, and they tile every date. Two of them may have the same shape. -/
def SolvesEveryDate (pieces : List (List Cell)) : Prop :=
  (∀ piece ∈ pieces, IsPiece piece) ∧ ∀ date ∈ dates, Tiles pieces (toCover date)

/-- On every date, the piece can be laid within the cells to cover. -/
def FitsEveryDate (piece : List Cell) : Prop :=
  ∀ date ∈ dates, ∃ laid, LaidAs piece laid ∧ ∀ cell ∈ laid, cell ∈ toCover date

/-- The six pieces, of 16, 7, 6, 5, 4 and 3 cells. -/
def sixPieces : List (List Cell) := [
  [(0, 0), (0, 1), (0, 2), (0, 3), (0, 4), (1, 0), (1, 1), (1, 2), (1, 3), (1, 4),
   (2, 0), (2, 1), (2, 2), (3, 0), (3, 1), (3, 2)],
  [(0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (1, 1), (1, 2)],
  [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2)],
  [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1)],
  [(0, 0), (0, 1), (0, 2), (1, 0)],
  [(0, 0), (0, 1), (1, 0)]]

/-- **Claim 1.** These six pieces solve every date. -/
def SixAreEnough : Prop := sixPieces.length = 6 ∧ SolvesEveryDate sixPieces

/-- **Claim 2.** No five or fewer pieces do. -/
def FiveAreTooFew : Prop := ∀ pieces, pieces.length ≤ 5 → ¬ SolvesEveryDate pieces

/-- **Claim 3.** Some piece of 22 cells fits on every date. -/
def SomePieceOf22Fits : Prop := ∃ piece, IsPiece piece ∧ piece.length = 22 ∧ FitsEveryDate piece

/-- **Claim 4.** No piece of 23 or more cells does. -/
def NoPieceOf23Fits : Prop := ∀ piece, IsPiece piece → piece.length ≥ 23 → ¬ FitsEveryDate piece
