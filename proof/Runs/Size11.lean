import Search

theorem size11 : (buildTable 11).refutesSizes 5 11 11 = true := by native_decide
