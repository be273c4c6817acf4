"""Derivations about one rate: moments, thresholds, quantiles and future successes. Start with `moments.py`."""
