"""What a grid's rows and columns hold. Start with `header.py`, then `by_arm.py` or `by_patient.py`."""
