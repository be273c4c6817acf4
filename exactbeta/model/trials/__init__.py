"""Trials: several arms with one joint posterior. Start with `trial.py`."""
