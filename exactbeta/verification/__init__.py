"""Testing our own answer, by routes that share no formula with the core.

Start with `checks.py`, which has `verify`. Each `by_` file is one route. Each `of_` file checks a subject that is not
one number. `simulation.py` has `simulate`.
"""
