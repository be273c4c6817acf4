"""Pictures. Start with `panels.py`, which says what to draw for each subject, as the plain data of `scene.py`.

`drawing.py` draws that with matplotlib, and `svg.py` for the page. The other modules compute the marks.
"""
