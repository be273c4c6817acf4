"""Scores the checker on labelled working: `python -m tests.benchmarks.working BATCH.json ... [-v]`."""

import json
import sys
from collections import Counter
from pathlib import Path

from exactbeta import ExactBetaError, check
from exactbeta.model.question_text import read_question

# For each kind of piece, its outcomes from the best to the worst. Those in FALSE_VERDICTS break the policy.
OUTCOMES = {
    "right": ("confirmed", "undecided", "a line is blamed", "rejected"),
    "slips": ("located", "not located", "an earlier line is blamed", "its line holds", "accepted"),
    "bogus": ("not credited", "credited"),
    "hedge": ("undecided", "decided"),
}
FALSE_VERDICTS = {"rejected", "accepted", "credited", "decided"}


def asked(question, arm=None):
    """Six or more shapes ask whether the first arm is the best."""
    shapes = question.split()
    if len(shapes) > 4 and "(" not in question:
        question, arm = f"best({', '.join(f'Beta({a}, {b})' for a, b in zip(shapes[::2], shapes[1::2]))})", "1"
    answer = read_question(question)
    if arm is None:
        return answer
    return answer[arm] if isinstance(answer, dict) else answer[int(arm) - 1]


def kind_of(piece):
    return piece["style"] if piece["style"] in OUTCOMES else "right" if piece["correct"] else "slips"


def outcome(piece):
    """What became of a piece, and the verdict or the refusal."""
    kind = kind_of(piece)
    try:
        verdict = check(asked(piece["question"], piece.get("arm")), piece["working"])
    except ExactBetaError as error:
        return OUTCOMES[kind][kind in ("right", "slips")], error
    if kind == "right":
        undecided = "a line is blamed" if verdict.line else "undecided"
        return {True: "confirmed", None: undecided, False: "rejected"}[verdict.correct], verdict
    if kind != "slips":
        return OUTCOMES[kind][bool(verdict.method) if kind == "bogus" else verdict.correct is not None], verdict
    slip = piece["line"]
    if verdict.correct:
        return "accepted", verdict
    if any(line.line == slip and line.status == "holds" for line in verdict.lines):
        return "its line holds", verdict
    if verdict.line and slip and verdict.line < slip:
        return "an earlier line is blamed", verdict
    return "located" if slip in (verdict.line, verdict.suspect) else "not located", verdict


def main(paths, verbose):
    counts = Counter()
    for piece in (piece for path in paths for piece in json.loads(Path(path).read_text("utf-8"))):
        kind, (result, verdict) = kind_of(piece), outcome(piece)
        counts[kind, result] += 1
        if verbose and result != OUTCOMES[kind][0]:
            print(f"--- {piece['id']} [{piece['question']}] {kind}, line {piece['line']}: {result}")
            print(*(f"{i:2} {line}" for i, line in enumerate(piece["working"].split("\n"), 1)), sep="\n")
            print("=>", " ".join(repr(verdict).split()))
    for kind, results in OUTCOMES.items():
        figures = ", ".join(f"{counts[kind, result]} {result}" for result in results)
        print(f"{kind} ({sum(counts[kind, result] for result in results)}): {figures}")


if __name__ == "__main__":
    main([path for path in sys.argv[1:] if path != "-v"], "-v" in sys.argv)
