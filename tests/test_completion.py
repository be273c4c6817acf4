"""What Tab offers in a REPL, and the help behind each name."""

import inspect
import re
import rlcompleter
from pathlib import Path

import pytest

from exactbeta import Beta, Mixture, P, Prior, Trial, simulate

X, Y = Beta(3, 2), Beta(2, 3)
TRIAL = Trial({"A": X, "B": Y})
COIN = Mixture([(1, 0.5), (1, Prior(1, 1))])
PATH = TRIAL.replay([("A", 1)])
HELD = [
    *(X, Prior(1, 1), COIN, X - Y, X / Y, X.future(3), X.summary(), X.interval(), COIN.weights),
    *(P(X > Y), X.median(), simulate(P(X > Y), seed=1), TRIAL, TRIAL.best(), PATH, PATH[0]),
]
each_object = pytest.mark.parametrize("held", HELD, ids=lambda held: type(held).__name__)


def offered(held):
    return {match.removeprefix("x.").rstrip("()") for match in rlcompleter.Completer({"x": held}).attr_matches("x.")}


def test_tab_on_a_rate_offers_only_what_users_call():
    summaries = "mean median mode variance std pdf cdf quantile interval summary predictive"
    assert set(f"{summaries} a b name update future worded".split()) <= offered(X)
    assert not offered(X) & {"afresh", "as_arm", "learnt", "mixing", "with_parts", "document", "quantity"}


@each_object
def test_every_name_on_offer_has_help_and_every_method_an_example(held):
    for name in offered(held) - {"real", "imag", "conjugate"}:  # which come from Fraction
        member = inspect.getattr_static(type(held), name, None)
        function = getattr(member, "fget", None) or getattr(member, "func", None) or getattr(member, "__func__", member)
        if inspect.isfunction(function) and function.__module__.startswith("exactbeta"):
            text = inspect.getdoc(function) or ""
            assert ">>>" in text if callable(getattr(held, name)) else text, f"{function.__qualname__} needs help"


@each_object
def test_the_manual_uses_no_method_that_tab_hides(held):
    root = Path(__file__).parents[1]
    manual = "".join(page.read_text("utf-8") for page in [root / "README.md", *root.glob("examples/*.md")])
    hidden = {name for name in object.__dir__(held) if not name.startswith("_")} - set(dir(held))
    assert not {name for name in hidden if callable(getattr(held, name)) and re.search(rf"[\w)\]]\.{name}\(", manual)}
