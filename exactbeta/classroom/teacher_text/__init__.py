"""A teacher's own text and mathematics, set as it was written. Start with `wording.py`."""
