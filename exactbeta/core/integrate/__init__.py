"""Integration with proved error bounds. Start with `trapezoid/`, for bell-shaped arms; `panels/` takes any arms."""
