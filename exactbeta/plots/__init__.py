"""Pictures. Start with `panels.py`, which says what to draw for each subject, as the plain data of `scene.py`.

`drawing.py` draws that with matplotlib, and `layout.py` as a figure for a document or the page.
The other modules compute the marks.
"""
