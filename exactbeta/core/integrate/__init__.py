"""Integration with proved error bounds. `trapezoid/` is for bell-shaped arms, and `panels/` for any arms."""
