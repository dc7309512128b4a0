import Search

theorem size13 : (buildTable 13).refutesSizes 5 13 13 = true := by native_decide
