"""Values that are found by a search: quantiles, modes, densest intervals and fitted priors. Start with `newton.py`."""
