"""What the names in a statement mean, and so what its formulas are worth. Start with `scope.py`."""
