import Search

/-! Checks that must say no. No theorem needs them: they show that the search does not refute whatever it is given. -/

/-- Led by the largest of the six pieces, five pieces are refuted and six are not. -/
theorem sixAreNotRefuted :
    (let table := buildTable 16
     let leader : Key := ⟨16, normalForm (maskOf (sixPieces.headD []))⟩
     table.refutesLeaders 5 16 (·.key == leader) && !table.refutesLeaders 6 16 (·.key == leader)) = true := by
  native_decide

/-- A table that lacks the shapes of 6 cells is found out. -/
theorem shortTableIsRefused : (buildTable 5).isComplete 6 = false := by native_decide
