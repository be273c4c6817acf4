"""Rates as users hold them, and the operators that turn them into events. Start with `rate.py`."""
