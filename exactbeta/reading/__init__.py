"""What users type or load, as plain values. Start with `counting.py`, which turns a table into each arm's counts.

`files/` gives a grid of cells, `layouts/` finds what they mean, and `values/` reads single numbers and counts.
"""
