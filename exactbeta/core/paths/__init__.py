"""Sums over every path of a trial. Start with `plans.py`, then `forward.py`.

A state is each arm's patients n and successes s. A table holds all the states with given sizes n₁ and n₂,
indexed by s₁ and s₂; a trial of one arm has n₂ = 0. Nothing is ever subtracted, so the same code runs in fractions,
in balls, and in floats whose relative error is bounded by a count of roundings.
"""
