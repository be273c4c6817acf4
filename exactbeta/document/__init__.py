"""Documents and their formats. Start with `blocks.py`: all that is displayed is made of blocks, such as paragraphs.

`formats.py` lists the modules that render them. `typeset.py`, `tables.py` and `cells.py` lay them out for every
format, and `files.py` writes a user's files.
"""
