import csv
import io

from exactbeta import Beta, P, Worksheet
from exactbeta.classroom.sheets.answer_key import answer_key


def test_each_row_gives_its_own_problems_answer():
    sheet = Worksheet([P(Beta(3, 2) > Beta(2, 3)), Beta(2, 1).mean()])
    rows = csv.DictReader(io.StringIO(answer_key([sheet]).decode("utf-8-sig")))
    assert [(row["problem"], row["decimal"], row["exact"]) for row in rows] == [
        ("1", "0.757143", "exactly 53/70"),
        ("2", "0.666667", "exactly 2/3"),
    ]
