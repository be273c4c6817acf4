"""Choosing problems; sheets and quizzes as data."""
