"""The page in a browser: a request in, JSON with rendered HTML out.

Start with `answering.py`, which hands each request to its function in `views/`. `page.py` fills in `static/index.html`,
and `hosting/` delivers the page. In `static/`, start with `state.js`, which keeps what was typed, and then `main.js`.
"""
