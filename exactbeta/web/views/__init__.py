"""What each view of the page shows, as HTML. Start with `compare.py`; `form.py` reads the form that the views share."""
