"""Problems for a class, from a teacher's file to the gradebook.

`problems/` reads and varies problems, `teacher_text/` prints their wording, and `sheets/` and `quizzes/` set them out.
`folder.py` writes all the files, and `marking/` marks the answers. Start with `problems/problem.py`.
"""
