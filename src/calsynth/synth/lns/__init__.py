"""Large-neighbourhood search, with a SAT solver as its engine."""
