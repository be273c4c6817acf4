"""Trials that are yet to run: their rules, and what follows from them over every path. Start with `design.py`.

`rules.py` checks the options, `decisions.py` judges each state, and `summing.py` has `core/paths/` add them up.
"""
