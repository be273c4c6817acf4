"""Derivations of the best arm, allocation and expected loss. Start with `best.py`."""
