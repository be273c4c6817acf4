"""Steps that many derivations use: the update, Beta values, sums and integrals. Start with `update.py`."""
