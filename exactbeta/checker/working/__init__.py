"""Testing the mathematics of each line. Start with `line_by_line.py`; `equation_chains.py` has what it records."""
