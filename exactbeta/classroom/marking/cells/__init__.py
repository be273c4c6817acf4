"""One answer against one part of the key. Start with `judging.py`; `scheme.py` reads the key."""
