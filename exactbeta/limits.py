"""Every size limit, with its reason."""

from fractions import Fraction

# The range over which the error bounds are tested. The slack lets a prior sit on top of 10^10 patients.
MIN_SHAPE = Fraction(1, 10**9)
MAX_SHAPE = 2 * 10**10

# Digits in the numerator or denominator of a typed number; every term of a series carries them all.
NUMBER_DIGITS = 400

# Digits of a decimal. Integration costs about the cube of the digits, a series about their square.
DIGITS = 10_000
INTEGRAL_DIGITS = 1_000

# Exact work is costed by fixed formulas in nominal seconds, so that the choice is the same on every machine.
EXACT_BY_DEFAULT = 2.0
EXACT_ON_REQUEST = 3_000.0
EXACT_FOR_DISPLAY = 0.02

# The cost of a trial grows faster than its number of arms.
ARMS = 500

# Every arm holds polynomials whose length and precision both grow with the digits: about 0.5 GB at this product.
ARMS_BY_SQUARED_DIGITS = 500 * 300**2

# Intervals that an integral may be cut into, which bounds its memory. 240 arms spread over all shapes need 2,500.
CELLS = 200_000

# Mixtures combine case by case. This allows two discrete priors on grids of 201 points.
CASES = 50_000

# A discrete prior on a grid with three decimal places has a fifth of these.
COMPONENTS = 5_000

# Patients in a design. Two adaptive arms have n⁴/24 states, of which n³/6 are in memory at once: at most 0.5 GB here.
ADAPTIVE_PATIENTS = 300
# With fixed sizes a table holds the product of the two, and it is rewritten for each patient after the first look.
FIXED_PATIENTS = 1_000
SINGLE_ARM_PATIENTS = 2_000
# The rounding errors grow with the power, to one or two parts in 10¹⁰ at this one, which is nearly the greedy rule.
TEMPERING_POWER = 10

# Patients on one path, each of whom has a row in its table and an allocation to compute.
PATH_PATIENTS = 10_000

# Simulation holds one batch in memory, so this bounds time alone.
DRAWS = 10**9
# A sample is a list, at 32 bytes a draw.
SAMPLE = 10**7

# Terms of a formula in symbols; factoring is the cost.
SYMBOLIC_TERMS = 60

# Terms of its numerator once multiplied out. Building and printing this many takes SymPy a few seconds.
SYMBOLIC_MONOMIALS = 6_000

# Characters that terms="all" may print: past this, no reader or typesetter copes.
PRINTED_CHARACTERS = 5_000_000

# Typed mathematics. A page of working is a few kilobytes, nested a few deep.
TEXT_BYTES = 100_000
NESTING = 100
STATEMENTS = 2_000  # equations and lone values; each may be compared with the others
VALUE_BITS = 1_000_000
SUM_TERMS = 5_000
DEGREE = 2_000

# The calculator. A formula is written out in its label and in its working, and names can double its length each time.
FORMULA_NODES = 5_000
# A function of rates is evaluated once for each branch, and for each value of its future counts.
PIECES = 20_000
# The degree of a polynomial whose sign is sought, and the highest power of a log whose mean is found.
SOLVED = 100
LOG_POWER = 8
# A condition that ties rates together is integrated as a polynomial: this many terms for two rates, and for more.
LINKED_RATES = 5
REGION_TERMS = (600, 300_000)
# One rate above another, with bounds on them, is a series with up to two terms for each patient.
ORDERED_TERMS = 400_000
# `smallest` tries every number in turn: this far unless it is told, which takes a few seconds, and at most this far.
SEARCH = 5_000
LONGEST_SEARCH = 1_000_000

# A table's file is held in memory: some fifty million patients. A workbook is held cell by cell, at 400 bytes each.
TABLE_BYTES = 10**9
WORKBOOK_BYTES = 200_000_000
SHEET_CELLS = 5_000_000
# Each row that may be the header is searched across all the columns. A survey's export has some hundreds.
SHEET_COLUMNS = 2_000
# A real workbook unpacks to at most some thirty times its size.
WORKBOOK_PACKING = 100

# A file that is opened in the page passes through JSON, in a browser's memory: some two million patients.
PAGE_FILE_BYTES = 50_000_000

# Worksheets: a large lecture course, and a long examination.
VARIANTS = 2_000
PROBLEMS = 100

# A file of problems: a part for each letter, marks out of a hundred, and a hundred problems of a page each.
PARTS = 26
MARKS = 100
PROBLEM_FILE_BYTES = 500_000

# Values in one range of a problem's `vary`, which are listed in memory.
CHOICES = 10_000
# And in all the ranges of a file: a hundred of the longest, which take 0.3 GB.
CHOICES_IN_FILE = 1_000_000

# Names in one problem's `vary` and `derive`. Every try of its values works each of them out.
NAMES = 200

# Processor seconds that a problem may spend on impossible values, for each possible set that it finds and one more.
# Running out is always an error, so the speed of a machine never changes which sheets a seed gives.
SEARCH_SECONDS = 5

# Marking holds both files in memory: a page of working in every cell of a large course, and its longest examination.
ANSWERS_BYTES = 200_000_000
CLASS_BYTES = 500_000_000
# Each process that marks holds its own copy of the sheets.
PROCESSES = 8

# One student's answer to one part: some ten pages of working, and a few seconds of checking at worst.
CELL_BYTES = 20_000
