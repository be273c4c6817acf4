"""Exact routes that need no integrator: polynomials, series, and formulas in symbols. Start with `polynomials.py`."""
