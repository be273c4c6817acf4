"""Derivations for the calculator: formulas and searches in `formulas.py`, and means of functions in `averages.py`."""
