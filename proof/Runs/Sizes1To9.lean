import Search

theorem sizes1To9 : (buildTable 9).refutesSizes 5 1 9 = true := by native_decide
