"""Judging someone's answer or working. Start with `policy.py`, which decides the verdict from what was found.

`checking.py` has `check`, and `facts.py` takes a text through these folders, in order:

- `markup/` turns pasted text into plain lines;
- `statements/` finds the mathematics among the words, and `programs/` finds it in R, Python or spreadsheet formulas.
  `parsing.py` sends each line to one of the two;
- `meanings/` gives a value to each name and function;
- `working/` tests each equation, and reports what it finds on each line;
- `answers/` finds the final answer, and compares it with the true one.
"""
