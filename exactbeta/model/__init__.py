"""What users hold: rates, events, trials and results; and QUESTION text, which makes them.

Start with `rates/rate.py`. A rate's methods build a question (`questions/`), whose value becomes a result
(`results/`). `trials/` has several rates together. `marginals.py`, `parts.py` and `cases.py` describe the
distributions under them all.

For QUESTION text, start with `question_text.py`. The value of a formula comes from `expressions/`.
"""
