"""Derivations about mixtures, tied arms and Bayes factors. Start with `evidence.py`, which has Bayes' table."""
