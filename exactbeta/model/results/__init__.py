"""Results: numbers that remember their question, alone (`result.py`) and in groups (`groups.py`).

Start with `answering.py`, which makes a result from a question.
"""
