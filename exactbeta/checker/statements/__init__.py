"""Plain lines into statements: formulas, the signs between them, and the words nearby. Start with `tokens.py`."""
