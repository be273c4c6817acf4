"""Probabilities and moments of one, two or many Beta rates, each by its cheapest route. Start with `two_arms.py`."""
