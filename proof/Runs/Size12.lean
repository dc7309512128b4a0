import Search

theorem size12 : (buildTable 12).refutesSizes 5 12 12 = true := by native_decide
