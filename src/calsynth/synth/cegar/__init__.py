"""Counterexample-guided search: a solver proposes, the kernel judges, and a refiner learns."""
