"""The exact versions that a static site is made from."""

PYODIDE = "pyodide@314.0.8"
PLATFORM, PYTHON = "pyemscripten_2026_0_wasm32", "3.14"  # of that Pyodide

LICENCE_TEXTS = "spdx-license-list@6.12.0"  # for the parts whose own packages hold no licence

# Telephones have no font with which to stretch a bracket. For each npm package: its family, and the files to take.
FONTS = {
    "@fontsource/stix-two-text@5.3.0": (
        "STIX Two Text",
        ("latin-400-normal", "latin-400-italic", "latin-700-normal"),
    ),
    "@fontsource/stix-two-math@5.3.0": ("STIX Two Math", ("latin-400-normal",)),
}

# Wheels that are fetched together. "core" joins exactbeta itself at the start, and the others wait until needed.
BUNDLES = {
    "core": ("python-flint==0.9.0", "pylatexenc==2.11"),
    "NumPy": ("numpy==2.6.0",),
    "SymPy": ("sympy==1.14.0",),
    "mpmath": ("mpmath==1.3.0",),
    "Beautiful Soup": ("beautifulsoup4==4.15.0", "soupsieve==4.1.6", "typing-extensions==4.16.0"),
    "openpyxl": ("openpyxl==3.1.5", "et-xmlfile==2.0.0"),
    "Typst": ("typst==0.15.2",),
}
