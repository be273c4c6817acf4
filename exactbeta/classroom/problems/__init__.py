"""Problems, and the values that vary from student to student.

`problem_file.py` reads a file into templates, and `choosing.py` fills each `Template` with vetted values to make a
`Problem`. The built-in topics are templates too, in `topics.toml`.

`varying.py` lists the possible values, and `vetting.py` judges them. `givens.py` passes a problem's rates and questions
to the calculator. `claims.py`, `sketches.py` and `planted_mistakes.py` are for parts whose answer is not a number.
"""
