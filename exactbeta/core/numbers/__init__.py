"""Numbers whose digits are certain. Start with `real.py`; `rounding.py` has the one loop that gives their digits."""
