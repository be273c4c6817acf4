import pytest

from exactbeta.reading.values.counts import read_counts


@pytest.mark.parametrize("whole", ["7 patients", "7 trials"])
@pytest.mark.parametrize("part", ["4 successes", "3 failures"])
def test_a_part_and_the_whole_in_either_order(part, whole):
    assert read_counts(f"{whole}, {part}") == read_counts(f"{part}, {whole}") == (4, 3)
