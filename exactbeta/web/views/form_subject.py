"""The rates, the trial and the answer that a form stands for."""

from __future__ import annotations

from functools import cached_property

from exactbeta import limits
from exactbeta.errors import InputError
from exactbeta.model.question_text import Asked, QuestionReader, read_question
from exactbeta.model.rate_text import read_prior, read_rate
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.groups import Answer
from exactbeta.model.text_words import parse_words
from exactbeta.model.trials.trial import Trial
from exactbeta.notation.evaluate import Scope
from exactbeta.notation.tree import Expr, Sym
from exactbeta.web.messages import Request, blaming
from exactbeta.web.views.form import Form
from exactbeta.web.views.question_menu import ASKS, REPLAY, TYPED
from exactbeta.web.views.replay import Replay


class _FormReader(QuestionReader):
    """Asks about all the arms through the form's own trial, which has the names and the direction."""

    def __init__(self, rates: dict[Sym, Rate], trial: Trial | None) -> None:
        super().__init__(rates, Scope())
        self._whole = trial

    def _trial(self, args: tuple[Expr, ...]) -> Trial:
        assert self._whole is not None
        return self._whole


class Subject:
    """Of a request from Compare or Check."""

    def __init__(self, request: Request) -> None:
        self.form, self._patient = Form.of(request), request.text("patient")

    @cached_property
    def rates(self) -> dict[str, Rate]:
        """By name. Each is read alone, so that an error is put beside its own field."""
        form = self.form
        rates: dict[str, Rate] = {}
        if form.ask == TYPED:
            return {}
        with blaming("prior"):
            read_prior(form.prior)
        for i, name in enumerate(form.names):
            with blaming(f"data-{i}"):
                rate = read_rate(form.law(i))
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
                if not form.typed:
                    raise InputError("type a question, such as P(Beta(3,2) > Beta(2,3))")
                return read_question(form.typed, exact)
        if self.replay:
            with blaming("ask"):
                return self.replay.trial.allocation(exact=exact)
        rates = self.trial.rates if self.trial and form.lower else self.rates.values()
        symbols = [symbol for text in form.symbols if isinstance(symbol := parse_words(text), Sym)]
        reader = _FormReader(dict(zip(symbols, rates, strict=True)), self.trial)
        with blaming("value" if ASKS[form.ask].numbers else "ask"):
            return reader.answer(parse_words(form.asked()), exact)

    def quick_answer(self) -> Asked:
        """Exact only if that is cheap enough to follow a keystroke."""
        answer = self.answer(exact=False)
        forms = [result.value.exact_form() for result in answer.results] if isinstance(answer, Answer) else []
        cheap = sum(form.cost for form in forms if form) <= limits.EXACT_FOR_DISPLAY
        return self.answer() if cheap and any(forms) else answer
