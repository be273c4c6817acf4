"""The two ways to host the page: `server.py` on this computer, and `site.py` as static files."""
