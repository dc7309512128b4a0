"""Questions as formulas: the encodings, the back ends that they are written to, and files for outside solvers."""
