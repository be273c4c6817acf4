"""A sheet with its solutions, and the files that describe a whole set of sheets. Start with `worksheet.py`."""
