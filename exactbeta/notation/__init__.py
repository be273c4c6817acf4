"""Written mathematics. It knows nothing of posteriors.

Start with `tree.py`. `parser.py` makes a tree from text, `evaluate.py` gives its value, and `boxes.py` and
`printers.py` write it out.
"""
