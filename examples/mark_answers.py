"""Mark a class's answers to one problem, and count the mistakes."""

from collections import Counter

from exactbeta import Beta, P, check

problem = P(Beta(3, 2) > Beta(2, 3))
answers = ["53/70", "0.757", "17/70", "0.243", "23/70", "3/5", "0.8"]

verdicts = [check(problem, answer) for answer in answers]
print(f"{sum(verdict.correct is True for verdict in verdicts)} of {len(verdicts)} are right.")
for name, count in Counter(mistake.name for verdict in verdicts for mistake in verdict.mistakes).most_common():
    print(f"{count} may have made this mistake: {name}")
