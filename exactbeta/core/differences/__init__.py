"""The difference, the ratio and the odds ratio of two Beta rates. Start with `contrasts.py`."""
