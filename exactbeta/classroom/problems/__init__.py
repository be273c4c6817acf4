"""Problems, and the values that vary from student to student.

`problem_file.py` reads a file into templates, and `choosing.py` fills each `Template` with vetted values to make a
`Problem`. The built-in topics are templates too, in `topics.toml`.
"""
