"""What letters usually mean. These are guesses: any of them may confirm a line, and none alone may convict it."""

from __future__ import annotations

from collections.abc import Sequence

from exactbeta.checker.meanings.arm_names import Tags
from exactbeta.checker.meanings.setting import Setting
from exactbeta.core.numbers.conversions import Number, Shapes, whole
from exactbeta.notation.tree import Sym

Letters = dict[Sym, Number]

_FIRST, _SECOND = "aα", "bβ"
_AFTER = ("post", "posterior", "n", "N", "new", "1")
_BEFORE = ("0", "prior")
_ARMS = 6  # that have letters of their own


def conventions(setting: Setting, tags: Tags, priors: Sequence[Shapes]) -> list[Letters]:
    """The likeliest first. `priors` are those that the writer states."""
    arms = [shapes for arm in setting.order[:_ARMS] if (shapes := setting.shapes[arm])]
    if len(arms) < min(setting.arms, _ARMS):
        return [_counting(setting)]
    found = []
    tagged = {name: x for tag, arm in tags.items() for name, x in _pair(setting.shapes[arm], sub=tag).items()}
    if not arms:
        return [{}]
    for first, *others in (arms, arms[::-1]) if len(arms) == 2 else (arms,):
        letters = _pair(first) | _posterior(first) | tagged | dict(zip(map(Sym, "cd"), others[0] if others else ()))
        sizes = [a + b - 1 for a, b in sorted((*others[:1], first), key=lambda shapes: not whole(*shapes))]
        found += [letters | {Sym("n"): n} | _counting(setting) for n in sizes]
    for prior in dict.fromkeys([*priors[:3], *setting.priors[:_ARMS], (2, 2)]):
        for shapes in arms[:2]:
            letters = _pair(prior) | _posterior(shapes) | _data(prior, shapes)
            letters |= {name: x for sub in _BEFORE for name, x in _pair(prior, sub=sub).items()}
            for tag, arm in tags.items() if len(arms) > 1 else ():
                letters |= _pair(prior, sub=tag) | _data(prior, setting.shapes[arm] or prior, tag)
            found += [letters, letters | _counting(setting)][: 1 + (setting.patients is not None)]
    return found + [found[0] | {Sym(letter): x for letter in "xt"} for x in setting.points]


def _pair(shapes: Shapes | None, mark: str = "", sub: str = "") -> Letters:
    return {Sym(letter + mark, sub): x for letters, x in zip((_FIRST, _SECOND), shapes or ()) for letter in letters}


def _posterior(shapes: Shapes) -> Letters:
    return _pair(shapes, "′") | {name: x for sub in _AFTER for name, x in _pair(shapes, sub=sub).items()}


def _data(prior: Shapes, shapes: Shapes, sub: str = "") -> Letters:
    s, f = shapes[0] - prior[0], shapes[1] - prior[1]
    counts = {"s y k x r S h successes": s, "f F failures": f, "n N trials": s + f}
    return {Sym(name, sub): count for names, count in counts.items() for name in names.split()}


def _counting(setting: Setting) -> Letters:
    future = dict.fromkeys(map(Sym, "nmN"), setting.patients) if setting.patients is not None else {}
    return {Sym("K"): setting.arms, **future}
