"""The rates, the trial and the answer that a form stands for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from exactbeta import limits
from exactbeta.errors import InputError
from exactbeta.model.question_text import Asked, OneAnswer, read_question
from exactbeta.model.rate_text import read_prior, read_rate
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.groups import Answer
from exactbeta.model.results.several import Answers
from exactbeta.model.trials.trial import Trial
from exactbeta.web.messages import Request, blaming
from exactbeta.web.views.form import Form
from exactbeta.web.views.question_menu import MENU, NUMBERS, REPLAY, TYPED
from exactbeta.web.views.replay import Replay

# The questions about all the arms are put to the form's own trial, which has their names.
_OF_THE_TRIAL: dict[str, Callable[[Trial, bool | None], Answer]] = {
    "best": Trial.best,
    "loss": Trial.expected_loss,
    "thompson": lambda trial, exact: trial.allocation(exact=exact),
    REPLAY: lambda trial, exact: trial.allocation(exact=exact),
    "factor": lambda trial, exact: trial.bayes_factor(exact=exact),
}


def each_answer(answer: Asked) -> list[OneAnswer]:
    """The answers to a question that may ask for several."""
    return [one for one in answer if isinstance(one, OneAnswer)] if isinstance(answer, Answers) else [answer]


class Subject:
    """What a request from Compare or Check asks about."""

    def __init__(self, request: Request) -> None:
        self.form, self._patient = Form.of(request), request.text("patient")

    @cached_property
    def typed(self) -> str:
        """The typed question. Until the user types their own, it is the menu's last question, if that can be read."""
        if self.form.ask != TYPED or not self.form.copied_ask:
            return self.form.typed
        try:
            return replace(self.form, ask=self.form.copied_ask).as_text()
        except InputError:
            return ""

    @cached_property
    def rates(self) -> dict[str, Rate]:
        """The arms' rates, by name. Each is read alone, so that an error is put beside its own field."""
        form = self.form
        rates: dict[str, Rate] = {}
        if form.ask == TYPED:
            return {}
        form.check_arms()
        with blaming("prior"):
            read_prior(form.prior_text)
        for i, name in enumerate(form.names):
            with blaming(f"data-{i}"):
                rate = read_rate(form.distribution_text(i))
                if form.ask == "factor" and not rate.history:
                    raise InputError("a Bayes factor needs each arm's counts, such as 4 of 6")
            rate.name = name
            rates[name] = rate
        return rates

    @cached_property
    def trial(self) -> Trial | None:
        if len(self.rates) < 2:
            return None
        return Trial(self.rates, not self.form.lower, control=self.form.control_name)

    @cached_property
    def replay(self) -> Replay | None:
        return Replay(self.trial, self.form.patients, self._patient) if self.trial and self.form.ask == REPLAY else None

    def answer(self, exact: bool | None = None) -> Asked:
        form = self.form
        if form.ask == TYPED:
            with blaming(TYPED):
                return self._typed_answer(exact)
        if self.trial and form.ask in _OF_THE_TRIAL:
            with blaming("ask"):
                return _OF_THE_TRIAL[form.ask](self.replay.trial if self.replay else self.trial, exact)
        rates = list(self.trial.rates if self.trial and form.lower else self.rates.values())
        blanks, symbols = MENU[form.ask].blanks, ["Y"] * len(rates)
        symbols[form.position("first")] = "X"
        chosen = {symbols[i]: rates[i] for i in (form.position(key) for key in ("first", "second") if key in blanks)}
        with blaming(next((key for key in reversed(blanks) if key in NUMBERS), "ask")):
            return read_question(form.question_about(symbols), exact, chosen)

    def _typed_answer(self, exact: bool | None) -> Asked:
        """The answer to the typed question. A copy of the menu's question is not shown if it has an error."""
        try:
            if self.typed:
                return read_question(self.typed, exact, higher_is_better=not self.form.lower)
        except InputError:
            if not self.form.copied_ask:
                raise
        raise InputError("type a question, or choose an example")

    def quick_answer(self) -> Asked:
        """The answer, exact only if that is cheap enough to follow a keystroke."""
        answer = self.answer(exact=False)
        results = [result for one in each_answer(answer) if isinstance(one, Answer) for result in one.results]
        forms = [result.value.exact_form() for result in results if not result.symbolic]
        cheap = sum(form.cost for form in forms if form) <= limits.EXACT_FOR_DISPLAY
        return self.answer() if cheap and any(forms) else answer
