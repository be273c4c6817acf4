"""What users hold: rates, events, trials and results; and QUESTION text, which makes them."""
