"""The three generators of Chris Jefferson's post. Each accepts only moves that leave every target solvable."""
