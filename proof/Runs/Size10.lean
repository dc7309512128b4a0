import Search

theorem size10 : (buildTable 10).refutesSizes 5 10 10 = true := by native_decide
