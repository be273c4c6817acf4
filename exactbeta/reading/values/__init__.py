"""Numbers and counts as people type them. Start with `inputs.py`."""
