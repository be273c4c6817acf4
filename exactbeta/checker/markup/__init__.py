"""Pasted text into plain lines. Nothing here knows what the mathematics means. Start with `lines.py`."""
