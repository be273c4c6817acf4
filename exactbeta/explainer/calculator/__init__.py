"""Derivations for the calculator: formulas and searches in `formulas.py`, and means of functions in `averages.py`.

`mean_terms.py` finds the terms that the steps of a mean show.
"""
