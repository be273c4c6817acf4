"""Marking a class: class.json and a table of answers in, marks and feedback out. No file is touched.

1. `table` finds the header, `headings` says what each column holds, and `submissions` says whose each row is.
2. Start with `marker`, which marks each row: `cells/` judges one cell, `follow_through` what follows from a slip, and
   `wrong_variant` a row that is right for other parts or another variant. Whatever is in doubt goes to a person.
3. `fit_to_key` tests the whole reading against the key, and stops if the class's answers do not fit.
4. `report`, `marks_file`, `feedback` and `gradebook` write the marks out, and `rereading` reads them back.
"""

from exactbeta.classroom.marking.marker import mark_class
from exactbeta.classroom.marking.report import Marks

__all__ = ["Marks", "mark_class"]
