"""Derivations of P(X > Y), one file for each method. `methods.py` chooses among them."""
