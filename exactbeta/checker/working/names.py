"""What the name, or the words, at the head of a chain may stand for."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from exactbeta.checker import vocabulary
from exactbeta.checker.meanings import identities
from exactbeta.checker.meanings.scope import ANSWER, VARIABLES, Meanings
from exactbeta.checker.statements.statement import INEQUALITIES, Statement
from exactbeta.core.numbers.conversions import Shapes
from exactbeta.notation.evaluate import Undefined, Unknown
from exactbeta.notation.tree import Call, Expr, Sym, call, expr, free_symbols

FACTS = ("B", "Beta", "Γ", "C", "!", "√")  # functions whose values have nothing to do with the question
TOPICS = {
    "Mean": "mean",
    "Expectation": "mean",
    "Variance": "variance",
    "Deviation": "sd",
    "Mode": "mode",
    "Quantile": "median",
}
"""The word for what each kind of question asks."""
SUMMARIES = ("mean", "variance", "sd", "mode", "median", "density", "cdf")
_BETWEEN = {"of", "for", "the", "is", "are", "its", "value", "function", "arm", "rate", "therefore", "thus", "then"}
_OPENERS = {"posterior", "hence", "with", "therefore", "predictive", "standard", "where", "since"}
_BARS = {"threshold", "cutoff", "bar", "level"}
_NAMING = {"is", "are", "equals", "est", "ist", "es"}


def is_free(head: Expr, meaning: Expr, scope: Meanings) -> bool:
    """Whether the writer may give this head any meaning, so that the chain defines it and claims nothing."""
    if isinstance(head, Sym):
        own = head == scope.setting.label or head in scope.setting.given or (head.name == "π" and not head.sub)
        function = (
            head.name in ("f", "F")
            and head.sub in scope.tags
            and bool(scope.unknowns(meaning) or free_symbols(meaning) & set(VARIABLES))
        )
        circular = head == Sym("p") and head in free_symbols(meaning) and head not in scope.definitions
        return not (own or function or circular or _is_alias(head, scope))
    if not isinstance(head, Call) or head.name in FACTS:
        return False
    parameters = all(isinstance(x, Sym) for x in head.args) and head.name not in ("P", "E", "Var", "I")
    if parameters and len(head.args) == 1 and not (head.name in ("f", "F") and head.sub in set(scope.tags) - {""}):
        return head.name not in ("sd", "mode", "median")
    guessed = head.name in ("f", "F") and not head.sub and _is_guessed(head, scope)
    return guessed or head in scope.definitions or head.name in ("p", "π") or has_no_value(head, scope)


def has_no_value(node: Expr, scope: Meanings) -> bool:
    try:
        with identities.at(scope, identities.sample(scope, [node])), suppress(Undefined):
            scope.value(node)
    except Unknown:
        return True
    return False


def _is_alias(head: Sym, scope: Meanings) -> bool:
    """Whether a name stands for a known quantity. After "let u = P(Y > X)", what is said of u is a claim."""
    meaning = scope.definitions.get(head)
    return isinstance(meaning, Call) and meaning.name == "P"


def _is_guessed(head: Call, scope: Meanings) -> bool:
    own = any(isinstance(x, Call) and (x.name, x.sub) == (head.name, "") for x in scope.definitions)
    return scope.setting.arms > 1 and not own


def usual_meanings(head: Expr, meaning: Expr, scope: Meanings) -> list[Expr]:
    """What a free name stands for in nearly all writing; nothing if it has no such meaning."""
    if isinstance(head, Call) and head.name in ("f", "F") and len(head.args) == 1:
        return [replace(head, sub=tag) for tag in scope.setting.names.tags[:6]] if scope.setting.arms > 1 else [head]
    if not isinstance(head, Sym):
        return []
    if head.name in ("q", "m", "r", "L") and head.sub in scope.tags and scope.setting.arms > 1:
        ranked = head.name == "m" and head.sub.isdigit() and scope.setting.kind in ("Compare", "Best")
        rates = scope.setting.names.symbols[:3] if ranked else []
        moments = [call("E", rate ** int(head.sub)) for rate in rates]
        return [] if scope.setting.is_bayes_factor else [head, *moments]  # there, m and L are likelihoods
    if head == ANSWER:
        return [head, 1 - head]
    return []


def topic_of(statement: Statement, head: Expr | None) -> str:
    """What the words just before a value say that it is, as in "the mean of X is" or "Answer:"."""
    if isinstance(head, Sym) and len(head.name) > 1:
        return next(iter(vocabulary.topics([head.name, *head.name.split()])), "")
    words = [word for word in statement.lead if word.strip()]
    clause = words[max((i + 1 for i, word in enumerate(words) if word in (";", ".", "so")), default=0) :]
    found = vocabulary.topics(clause[-12:])
    if statement.members[0].sign in INEQUALITIES and len(statement.members) == 1:
        return "bounding"
    if "supposing" in vocabulary.topics(clause) or "supposing" in vocabulary.topics(statement.trail[:2]):
        return "supposing"
    same_line = [] if statement.lead[-1:] == ("\n",) else clause
    if _bounds(same_line, statement.trail) and not (isinstance(head, Sym | Call) and len(statement.members) > 1):
        return "bounding"
    if "check" in vocabulary.topics(statement.sentence):
        return "check"
    if "answer" in found and found[-1] in ("answer", "probability", "result", *SUMMARIES) and _announces(clause):
        return "answer"
    found = [topic for topic in found if topic in (*SUMMARIES, "probability", "result", "interval")]
    return found[-1] if found else ""


def _bounds(clause: Sequence[str], trail: Sequence[str]) -> bool:
    """Whether the words next to a value deny it or only compare with it: "not 1/2", "above the 95% threshold"."""
    before = [word for word in clause if word.lower() not in ("a", "an", "the", "be", "about", "just", "usual", "(")]
    return "bounding" in vocabulary.topics(before[-1:]) or any(word in _BARS for word in trail[:2])


def _announces(clause: Sequence[str]) -> bool:
    """Whether nothing but a link, or the name of the quantity, stands between "answer" and the value."""
    start = max(i for i, word in enumerate(clause) if vocabulary.topic(word) == "answer")
    after = [word.lower() for word in clause[start + 1 :]]
    plain = all(word in vocabulary.LINKS or not word.isalpha() or word in _BETWEEN for word in after)
    return plain or (after[:1] == [":"] and bool(vocabulary.topics(after)) and after[-1] in vocabulary.LINKS)


def is_named_by(statement: Statement, topic: str) -> bool:
    """Whether the words do no more than name a summary and say "is", so that the value must be that summary."""
    if topic not in SUMMARIES or statement.aside:
        return False
    words = [word.lower() for word in statement.lead if word.strip()]
    places = [i for i, word in enumerate(words) if vocabulary.topic(word) == topic]
    if not places:  # it is the name that the chain starts with
        return True
    before, after = words[max(0, places[-1] - 3) : places[-1]], words[places[-1] + 1 :]
    if after[-1:] == [","] and any(
        member.sign == "=" for member in statement.members
    ):  # the words belong to the equation before
        return False
    linked = (
        bool(statement.members[0].sign)
        or (before[-1:] == ["has"] and not after)
        or bool(_NAMING & set(after))
        or len(statement.members) > 1
    )
    linked = linked and statement.members[0].sign != "∝"
    simple = all(len(word) == 1 or "_" in word or word in _BETWEEN | _NAMING for word in after)
    qualified = any(word in "-+*/" or (len(word) > 3 and word not in _BETWEEN | _OPENERS) for word in before[-1:])
    return linked and simple and not qualified and "governing" not in vocabulary.topics(before) and ":" not in after


def summaries(topic: str, variable: Expr, scope: Meanings) -> list[Expr]:
    """The named summary of each rate, and of each prior that the writer states."""
    if not all(scope.setting.shapes) or scope.setting.arms > 6:
        return []
    recorded = [shapes for stage in scope.setting.stages()[:1] for shapes in stage.shapes]
    every = [shapes for shapes in (*scope.setting.shapes, *scope.priors[:4], *recorded, *scope.auxiliary[:4]) if shapes]
    asked = [scope.setting.label] if TOPICS.get(scope.setting.kind) == topic else []
    if topic == "cdf" and scope.setting.arms > 2:  # that of the best of an arm's rivals
        asked += [call("others", variable, sub=tag) for tag in scope.setting.names.tags]
    return asked + [_summary(topic, shapes, variable) for shapes in every]


def _summary(topic: str, shapes: Shapes, x: Expr) -> Expr:
    a, b = map(expr, shapes)
    if topic == "mode":
        return (a - 1) / (a + b - 2)
    if topic in ("density", "cdf"):
        return call("dbeta" if topic == "density" else "I", x, a, b)
    return call({"mean": "betamean", "variance": "betavar", "sd": "betastd", "median": "betamedian"}[topic], a, b)
