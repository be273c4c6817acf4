"""Bytes, workbooks and DataFrames as grids of cells, whatever the cells mean. Start with `grid.py`."""
