"""Verifying, simulating, and judging someone's working."""
