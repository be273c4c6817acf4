"""Derivations about a trial over time: its paths, its design and its possible futures. Start with `paths.py`."""
