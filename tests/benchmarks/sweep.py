"""Times every feature through Python, the command line and the page, and prints the tables of the README here.

python -m tests.benchmarks.sweep [large] [python] [commands] [page]
"""

import contextlib
import http.client
import json
import math
import multiprocessing
import operator
import random
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from exactbeta import (
    Beta,
    Design,
    Mixture,
    P,
    Prior,
    Trial,
    Worksheet,
    bayes_factor,
    calc,
    check,
    explain,
    limits,
    odds_ratio,
    plot,
    simulate,
    verify,
)
from exactbeta.classroom.problems.topics import TOPICS
from exactbeta.document import formats
from exactbeta.plots import drawing as plots
from tests.benchmarks.speed import arms, duration
from tests.web.messages import form, saved, upload

SIZES = 10, 1000, 100_000
COMMAND = [sys.executable, "-m", "exactbeta"]
A, B = Prior(1, 1, name="A"), Prior(1, 1, name="B")

draw = random.Random(1)


def counts(count, n):
    """Fresh arms of n/3 to n patients, whose rates lie within a tenth of one that is between 1% and 50%."""
    rate, sizes = 0.5 * 50 ** -draw.random(), [draw.randint(n // 3, n) for _ in range(count)]
    means = [rate * draw.uniform(0.9, 1.1) * size for size in sizes]
    return [(min(size, max(0, round(draw.gauss(mean, mean**0.5)))), size) for mean, size in zip(means, sizes)]


def typed(count, n):
    return {f"T{j}": f"{s} of {size}" for j, (s, size) in enumerate(counts(count, n))}


def trial(count, n, prior=1, **options):
    return Trial.from_counts(typed(count, n), Prior(prior, prior), **options)


def pair(n, prior=1):
    return tuple(Beta(s + prior, size - s + prior) for s, size in counts(2, n))


def few(n):
    """Patients in a design or on a path: 20, 60 and 100."""
    return round(20 * math.log10(n))


def patients(count):
    return [(draw.choice("AB"), int(draw.random() < 0.3)) for _ in range(count)]


def mixture(n):
    ((s, size),) = counts(1, n)
    return Mixture([(1, Prior(2, 18)), (3, Prior(2, 6))]).update(successes=s, trials=size)


def event(n, prior=1):
    return operator.gt(*pair(n, prior))


def calculated(text, n, prior=1):
    return calc(text, **dict(zip("XY", pair(n, prior))))


def working(n):
    answer = P(event(min(n, limits.SUM_TERMS)))
    return check(answer, explain(answer, detail="brief").render())


CALLS = {
    "`P(X > Y)`": lambda n: P(event(n)),
    "`P(X > Y)`, Jeffreys": lambda n: P(event(n, 0.5)),
    "`P(X > Y)`, 1,000 digits": lambda n: P(event(n, 0.7)).decimal(1000),
    "margin": lambda n: P(operator.sub(*pair(n)) > 0.01),
    "margin, Jeffreys": lambda n: P(operator.sub(*pair(n, 0.5)) > 0.01),
    "`cdf`, `pdf`": lambda n: (pair(n)[0].cdf(0.1), pair(n, 0.5)[0].pdf(0.1)),
    "`interval`": lambda n: pair(n)[0].interval(),
    "`interval`, highest density": lambda n: pair(n, 1.5)[0].interval(kind="hdi"),
    "`summary`": lambda n: trial(2, n)["T0"].summary(),
    "a prior from two quantiles": lambda n: Prior.from_quantiles(
        {0.5: 0.2, 0.9: round(0.2 + draw.uniform(0.5, 1) / n**0.5, 6)}
    ),
    "a mixture's weights": lambda n: mixture(n).weights,
    "a mixture's highest-density interval": lambda n: mixture(n).interval(kind="hdi"),
    "`(X - Y).interval()`": lambda n: operator.sub(*pair(n)).interval(),
    "`(X / Y).interval()`": lambda n: operator.truediv(*pair(n)).interval(),
    "`odds_ratio(X, Y).interval()`": lambda n: odds_ratio(*pair(n)).interval(),
    "`future`, its interval": lambda n: pair(n)[0].future(n).interval(),
    "`bayes_factor` of an event": lambda n: bayes_factor(operator.gt(*trial(2, n).rates)),
    "`bayes_factor` of 3 arms": lambda n: trial(3, n).bayes_factor(),
    "`calc`, a normal approximation": lambda n: calculated("Phi(mean(X - Y)/sd(X - Y))", n),
    "`calc`, the sd of the log odds": lambda n: calculated("sd(log(X/(1 - X)))", n, 0.5),
    "`calc`, a conditional mean": lambda n: calculated("mean(X | X > Y)", n),
    "`calc`, a conditional probability": lambda n: calculated("P(X > Y | X > 0.01)", n),
    "`calc`, an interval for the odds": lambda n: calculated("interval(X/(1 - X))", n),
    "`calc`, a sample size near n/100": lambda n: calc(
        f"smallest(n, P(update(Beta(1,1), 0 of n) < {draw.uniform(2, 4) / (n / 100 + 10):.6f}) > 0.95)"
    ),
    "a trial of 3 arms": lambda n: trial(3, n),
    "a trial of 3 arms, with a control": lambda n: trial(3, n, control="T0"),
    "a trial of 10 arms": lambda n: trial(10, n),
    "`best`, 3 arms": lambda n: trial(3, n).best(),
    "`expected_loss`, 3 arms": lambda n: trial(3, n, 0.5).expected_loss(),
    "`replay`": lambda n: Trial({"A": A, "B": B}).replay(patients(few(n))),
    "`run`, 3 arms": lambda n: Trial([A, B, Prior(1, 1)]).run(0.3, few(n), draw.randrange(99)),
    "`Design.at`": lambda n: Design(B > A, few(n), 0.95).at(draw.random()),
    "`Design.type_one_error`": lambda n: Design(B > A, few(n), draw.random(), power=0.5).type_one_error(),
    "`Design.boundaries`": lambda n: Design(
        A > 0.2, few(n), draw.uniform(0.5, 1), looks=[10], futility=0.1
    ).boundaries(),
    "`explain`": lambda n: explain(event(n)),
    "`explain`, Jeffreys": lambda n: explain(event(n, 0.5)),
    "`explain`, 3 arms": lambda n: explain(trial(3, n)),
    "`explain`, a conditional mean": lambda n: explain(calculated("mean(X | X > Y)", n)),
    "`explain` in five formats": lambda n: [
        formats.render(d, f) for d in [explain(event(n)).document()] for f in formats.SUFFIXES
    ],
    "`explain` as PDF": lambda n: len(formats.to_bytes(explain(event(n)).document(), "pdf")),
    "`check`, a wrong answer": lambda n: check(event(n), "0.123"),
    "`check`, a whole derivation": working,
    "`verify`": lambda n: verify(event(n)),
    "`verify`, 3 arms": lambda n: verify(trial(3, n).best()),
    "`simulate`": lambda n: simulate(event(n)),
    "`plot`": lambda n: plot(event(n)),
    "`plot` as PNG": lambda n: len(plots.image(plot(event(n)), "png")),
    "`Worksheet.generate`, solutions": lambda n: Worksheet.generate(seed=draw.randrange(10**9)).render(solutions=True),
}


def rows(count):
    return "id,arm,outcome\n" + "".join(f"{i},{arm},{outcome}\n" for i, (arm, outcome) in enumerate(patients(count)))


def answers(n):
    return "variant,1a\n" + "".join(f"{k + 1},{draw.randint(1, 9)}/10\n" for k in range(few(n) // 4))


def question(n, pattern="P({} > {})"):
    return pattern.format(*pair(n))


def file(name, text):
    Path(name).write_text(text)
    return name


# Each runs in one folder, in this order.
COMMANDS = {
    "`calc`": lambda n: ["calc", question(n)],
    "`calc`, an interval for a difference": lambda n: ["calc", question(n, "interval({} - {})")],
    "`calc`, a conditional mean": lambda n: ["calc", question(n, "X ~ {}, Y ~ {}; mean(X | X > Y)")],
    "`explain`": lambda n: ["explain", question(n)],
    "`explain` as PDF": lambda n: ["explain", question(n), "-o", f"{n}.pdf"],
    "`check`": lambda n: ["check", question(n), "--answer", "0.123"],
    "`trial`, 3 arms with a control": lambda n: [
        *("trial", "--control", "T0"),
        *(f"--arm={name}={seen}" for name, seen in typed(3, n).items()),
    ],
    "`trial`, a file of n rows": lambda n: ["trial", file("rows.csv", rows(max(n, 20)))],
    "`trial --replay`": lambda n: ["trial", file("rows.csv", rows(few(n))), "--replay"],
    "`design`": lambda n: ["design", "B > A", f"--patients={few(n)}", "--threshold=0.95", "--at=A=0.3,B=0.5"],
    "`worksheet`": lambda n: ["worksheet", f"--variants={few(n) // 4}", "--seed=1", "--format=text", f"--out={n}"],
    "`mark`": lambda n: ["mark", str(n), file("answers.csv", answers(n))],
}


def asked(action, n, count=2, working="", **changes):
    given = typed(count, n)
    return {
        "action": action,
        "working": working,
        "form": form(names=tuple(given), data=tuple(given.values()), **changes),
    }


def sheets(n):
    options = {"source": "topics", "topics": TOPICS, "length": "6", "level": "medium", "seed": "1", "format": "html"}
    return {"action": "sheets", "variants": str(few(n) // 4), **options}


REQUESTS = {
    "an answer": lambda n, _: asked("answer", n),
    "an interval for a ratio": lambda n, _: asked("answer", n, ask="ratio"),
    "the best of 3 arms": lambda n, _: asked("answer", n, 3, ask="best"),
    "the table, 3 arms with a control": lambda n, _: asked("table", n, 3, ask="best", control="0"),
    "patient by patient": lambda n, _: asked(
        "answer", 10, ask="replay", patients="\n".join(f"T{int(arm == 'B')} {seen}" for arm, seen in patients(few(n)))
    ),
    "a conditional mean, typed": lambda n, _: asked(
        "answer", n, ask="typed", typed=question(n, "X ~ {}, Y ~ {}; mean(X | X > Y)")
    ),
    "the steps": lambda n, _: asked("steps", n),
    "the plot": lambda n, _: asked("plot", n),
    "a check": lambda n, _: asked("check", n, working="P(X > Y) = 0.123"),
    "a file of n rows": lambda n, _: asked("file", n) | {"file": upload("rows.csv", rows(max(n, 20)).encode())},
    "a problem to practise": lambda n, _: {
        "action": "problem",
        "topic": "finite-sum",
        "difficulty": "medium",
        "problem": str(draw.randint(1, 999)),
    },
    "sheets": lambda n, _: sheets(n),
    "marking": lambda n, send: {
        "action": "mark",
        "scheme": upload("sheets.zip", saved(send(sheets(n)))),
        "answers": upload("answers.csv", answers(n).encode()),
    },
}


def near(count, n):
    return Trial([Beta(*arm) for arm in arms(count, n)])


def million_rows():
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "rows.csv").open("w") as table:
            table.write("id,arm,outcome\n")
            table.writelines(f"{i},{'AB'[i % 2]},{int(i % 7 < 2)}\n" for i in range(10**6))
        return timed(Trial.from_csv, Path(folder, "rows.csv"))


LARGE = {
    "exact, two arms, n = 10^6": lambda: near(2, 10**6).best(),
    "exact on request, two arms, n = 10^7": lambda: near(2, 10**7).best(exact=True),
    "two arms, n = 10^10, lopsided against Beta(1e-9, 1e-9)": lambda: P(pair(10**10)[0] > Beta(1e-9, 1e-9)),
    "two arms, 10,000 digits": lambda: P(event(100, 0.7)).decimal(10_000),
    "two arms, n = 10^9, 1,000 digits": lambda: near(2, 10**9).best()["1"].decimal(1000),
    "3 arms, 1,000 digits": lambda: Trial([Beta(a - 0.5, b - 0.5) for a, b in arms(3, 100)]).best()["1"].decimal(1000),
    "100 arms, n = 1,000": lambda: near(100, 1000),
    "100 arms, n = 10^9": lambda: near(100, 10**9),
    "100 arms, `verify`": lambda: verify(near(100, 1000).best()),
    "500 arms of 10 to 10^9 patients, `best`": lambda: Trial(
        [Beta(*arms(1, round(10 ** draw.uniform(1, 9)))[0]) for _ in range(500)]
    ).best(),
    "50 arms far apart, n = 10^7": lambda: trial(50, 10**7),
    "`interval`, n = 10^10": lambda: pair(10**10)[0].interval(),
    "Thompson design, n = 200": lambda: Design(B > A, 200, 0.95).at({"A": 0.3, "B": 0.5}),
    "`replay`, 2,000 patients": lambda: Trial({"A": A, "B": B}).replay(patients(2000)),
    "a million patient rows": million_rows,
}


def timed(work, *arguments):
    start = time.process_time()
    made = work(*arguments)
    repr(made)
    return made if isinstance(made, float) else time.process_time() - start


def table(heading, works, measure, runs):
    print(f"\n| {heading} | {' | '.join(f'n = {n:,}' for n in SIZES)} |\n| --- | --- | --- | --- |")
    for name, work in works.items():
        times = (statistics.median(measure(work, n) for _ in range(runs)) for n in SIZES)
        print(f"| {name} | {' | '.join(map(duration, times))} |", flush=True)


def python():
    for call in CALLS.values():  # for its imports
        repr(call(10))
    table("Call, with its display", CALLS, timed, 3)


def commands():
    def measure(arguments, n):
        given, start = arguments(n), resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run([*COMMAND, *given], capture_output=True, text=True, check=False)
        assert done.stdout or not done.returncode, done.stderr  # a wrong answer has a verdict, and a code of its own
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(start[:2])

    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        table("Command, from cold", COMMANDS, measure, 1)


def page():
    def send(request):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("POST", "/answer", json.dumps(request), {"Content-Type": "application/json"})
            reply = json.loads(connection.getresponse().read().splitlines()[-1])["reply"]
        assert "error" not in reply, reply
        return reply

    def measure(request, n):
        given, start = request(n, send), time.perf_counter()
        send(given)
        return time.perf_counter() - start

    with subprocess.Popen([*COMMAND, "serve", "--port=0", "--no-open"], stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline())[1])
            time.sleep(3)  # its workers rehearse while a person would be reading
            table("Request to `exactbeta serve`", REQUESTS, measure, 3)
        finally:
            server.terminate()


def alone(name):
    return timed(LARGE[name]), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def large():
    print("\n| Large case | Time | Peak memory |\n| --- | --- | --- |")
    for name in LARGE:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            took, memory = pool.apply(alone, [name])
        print(f"| {name} | {duration(took)} | {memory:.0f} MB |", flush=True)


if __name__ == "__main__":
    for part in (large, python, commands, page):  # a new process starts with its parent's peak memory
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
