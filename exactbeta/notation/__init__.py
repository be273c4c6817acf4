"""Written mathematics: a tree, its value, its parser and its printers. It knows nothing of posteriors."""
