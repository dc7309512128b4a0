import Runs
import Soundness

/-! # The four claims of `Statement.lean`, proved -/

theorem six_are_enough : SixAreEnough :=
  ⟨rfl, fun piece mem => isPiece_of_order (by revert piece; decide +kernel), tiles_of_findsEveryTiling sixTile⟩

theorem some_piece_of_22_fits : SomePieceOf22Fits :=
  ⟨pieceOf22, isPiece_of_order (by decide +kernel), rfl, fits_of_findsEveryFit pieceOf22Fits⟩

theorem no_piece_of_23_fits : NoPieceOf23Fits := by
  intro piece isPiece large fits
  obtain ⟨run, short⟩ := Bool.and_eq_true_iff.1 sizes15To23
  exact Nat.not_lt.2 large (Table.length_lt (Table.complete_of_run run) isPiece fits (by decide) short)

theorem five_are_too_few : FiveAreTooFew := by
  have below24 : PiecesBelow 5 24 := fun _ _ solves piece mem => Nat.lt_of_not_le fun large =>
    no_piece_of_23_fits piece (solves.1 piece mem) (by omega) (solves.fits mem)
  have below15 := below24.lower (Bool.and_eq_true_iff.1 sizes15To23).1
  have below10 := below15.lower size14 |>.lower size13 |>.lower size12 |>.lower size11 |>.lower size10
  exact (below10.lower sizes1To9).none

example : board.length = 43 ∧ dates.length = 366 := by decide +kernel

#print axioms six_are_enough
#print axioms five_are_too_few
#print axioms some_piece_of_22_fits
#print axioms no_piece_of_23_fits
