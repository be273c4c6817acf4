"""Judging one cell of a table of answers against one part's answer. Start with `judging.py`."""
