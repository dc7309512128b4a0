import Search

/-- One run does both jobs, because the whole table takes minutes to make. -/
theorem sizes15To23 :
    (let table := buildTable 23; table.refutesSizes 5 15 23 && table.shapes.all (·.size < 23)) = true := by
  native_decide
