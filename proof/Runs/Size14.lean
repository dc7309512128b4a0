import Search

theorem size14 : (buildTable 14).refutesSizes 5 14 14 = true := by native_decide
