"""The evaluator: the value of a notation tree whose leaves are numbers, rates, future counts and answers.

`evaluator.py` gives a formula its value. `branching.py` runs the same evaluator with the rates as variables, which
turns a function of them into `pieces.py`: sums of x^p (1 − x)^q, on regions that `signs.py` cuts. `beta_sums.py` then
averages those, as Beta values.
`slots.py` defines the leaves, `functions.py` lists the functions, and `in_symbols.py` works with SymPy's symbols.
"""
