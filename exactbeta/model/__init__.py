"""What users hold: rates, events, trials and results; and reading counts, tables and questions."""
