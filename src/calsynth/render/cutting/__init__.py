"""Files for a laser cutter or a 3D printer."""
