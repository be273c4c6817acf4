"""Mathematics on plain shapes. An answer is a `Real`, whose digits are proved when they are asked for.

Start with `numbers/real.py`, then `arms/two_arms.py`. From the bottom: `numbers/`; `exact/` and `integrate/`; `arms/`
(probabilities); `search/` (quantiles and modes); `differences/` and `paths/` (designs).
"""
