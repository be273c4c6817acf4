"""Blocks into formats: the terminal, Markdown, LaTeX, HTML, Typst and PDF; quiz files; plots."""
