"""Lines of R, Python or a spreadsheet, translated into notation and never run. Start with `consoles.py`."""
