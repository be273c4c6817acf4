"""The two ways to host the page.

- On this computer: start with `server.py`, whose `workers.py` do the calculations.
- As static files: start with `site.py`. `gathering.py` fetches what `pins.py` lists, `packing.py` compiles it, and
  `licences.py` writes the page of its licences.
"""
