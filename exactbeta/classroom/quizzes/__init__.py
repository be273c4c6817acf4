"""Sheets as quizzes for Moodle and Canvas. Start with `quiz.py`, which both formats use."""
