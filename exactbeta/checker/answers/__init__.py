"""The final answer: finding it in a text (`targets.py`), and comparing it with the true one (`one_number.py`)."""
