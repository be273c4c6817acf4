"""Derivations about the size of the gap between two rates. Start with `contrasts.py`."""
