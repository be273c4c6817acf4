"""See how much the prior matters on a small, hypothetical data set."""

from exactbeta import Beta, Trial

counts = {"new": "3 of 4", "usual": "2 of 7"}
for prior in ("uniform", "jeffreys", Beta(5, 5)):
    print(f"{prior!s:>10}: {Trial.from_counts(counts, prior).best()['new']:.1%} that the new arm is best")
