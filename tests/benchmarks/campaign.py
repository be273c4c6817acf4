"""Random cases over every quantity, with shapes log-uniform across the stated range, against independent routes.

python -m tests.benchmarks.campaign [cases] [first seed] [processes]
"""

import multiprocessing
import random
import signal
import sys
import time
from collections import Counter
from decimal import Context
from fractions import Fraction
from typing import NamedTuple

from exactbeta import ExactBetaError, explain, verify
from exactbeta.core.numbers.conversions import precision
from exactbeta.core.paths.arithmetic import BITS
from exactbeta.core.paths.expectations import Expectations
from exactbeta.designs.operating import Operating
from exactbeta.errors import LimitError, UndecidedError
from exactbeta.model import instances
from exactbeta.model.results.groups import Answer
from exactbeta.model.results.result import result
from tests.random_problems import any_result, any_study

HANG = 60  # seconds of processor time, so that a busy machine does not count
FAULTS = "wrong", "hang", "foreign exception"


class Case(NamedTuple):
    seed: int
    outcome: str
    """A fault; or right, unchecked (only its bounds were), undefined (as the mode of a U shape is) or refused."""
    details: list[str]
    checks: list[str]
    seconds: float


def wide_shape(draw):
    """Four digits anywhere in the range; one in five is a whole number, so that the exact routes are met."""
    size = Fraction(f"{10 ** draw.uniform(-9, 10):.3e}")
    return max(1, round(size)) if draw.random() < 0.2 else size


def bell_shape(draw):
    """As from a real trial of 10 to a million patients."""
    return Fraction(round(2 * 10 ** draw.uniform(0.5, 6)), 2)


def close_shapes(size):
    """Arms that overlap, as they do in a trial that is still open."""
    return lambda draw: Fraction(round(2 * draw.gauss(size, size**0.5)), 2)


def family(seed):
    """How shapes are drawn, and the most arms. Seven cases in ten range over every shape, on up to four arms."""
    families = {7: (bell_shape, 60), 8: (close_shapes(50 * 10 ** (seed % 7)), 60), 9: (wide_shape, 12)}
    return families.get(seed % 10, (wide_shape, 4))


def subject_of(seed):
    return (any_study if seed % 11 in (0, 5) else any_result)(random.Random(seed), *family(seed))


def wrong_digits(answer):
    """Fifteen digits must be thirty rounded, and must agree with an exact form and with the numerical route."""
    wide = Context(prec=15, Emin=-(10**17), Emax=10**17)
    short, long = answer.decimal(15), answer.decimal(30)
    tie = "".join(map(str, long.as_tuple().digits[15:])).rstrip("0") == "5"
    if short != wide.plus(long) and not tie:
        yield f"{short} is not {long} rounded"
    if (solved := answer.value.closed(0.05)) and solved.is_rational and result(solved).decimal(30) != long:
        yield f"{long} is not the exact value rounded"


def wrong_floats(table):
    """A design's floats have no more digits to compare with, so the same sum is made in ball arithmetic."""
    with precision(BITS):
        endings = table.sums.balls
        balls = Expectations(endings, (*table.truth, 0)[:2]).expected([int(one.end.succeeds) for one in endings.items])
    if not (balls - Operating(table.sums, table.truth, False).success.value).ball(2 * BITS).contains(0):
        yield "the floats and the balls disagree"


def judged(seed):
    subject, faults = subject_of(seed), []
    repr(subject)
    if isinstance(subject, Operating):
        faults += wrong_floats(subject)
    elif isinstance(subject, Answer):
        for answer in (instances.of(each)[0][0] for each in subject.results):
            faults += () if answer.value.is_limited() else wrong_digits(answer)
        if seed % 4 == 0:
            explain(subject).render()
    checks = verify(subject).checks
    faults += [f"{check.name}: {check.detail}" for check in checks if check.passed is False]
    passed = sorted({check.name.rpartition(": ")[2] for check in checks if check.passed} - {"bounds"})
    if faults or passed:
        return "wrong" if faults else "right", faults, passed
    return "unchecked", [f"{check.name}: {check.detail}" for check in checks if check.passed is None], []


def run(seed):
    def timeout(*_):
        raise TimeoutError

    signal.signal(signal.SIGPROF, timeout)
    signal.setitimer(signal.ITIMER_PROF, HANG)
    start = time.process_time()
    try:
        found = judged(seed)
    except TimeoutError:
        found = "hang", [], []
    except ExactBetaError as error:
        found = "refused" if isinstance(error, LimitError | UndecidedError) else "undefined", [str(error)], []
    except Exception as error:
        found = "foreign exception", [repr(error)], []
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return Case(seed, *found, time.process_time() - start)


def main(count=20_000, first=0, processes=None):
    cases = []
    with multiprocessing.Pool(processes) as pool:
        for case in pool.imap_unordered(run, range(first, first + count), 20):
            cases.append(case)
            if case.outcome != "right":
                print(f"seed {case.seed}: {case.outcome}", *case.details, flush=True)
    outcomes = Counter(case.outcome for case in cases)
    print(dict(outcomes), "\nchecks passed:", dict(Counter(name for case in cases for name in case.checks)))
    print("slowest:", *(f"{case.seed} ({case.seconds:.1f} s)" for case in sorted(cases, key=lambda x: -x.seconds)[:5]))
    return int(any(outcomes[fault] for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
