"""From a prior and counts to a posterior."""

from __future__ import annotations

from exactbeta.document.blocks import Paragraph, listed, phrase, say, show, words
from exactbeta.explainer.already_explained import (
    WHERE,
    Fact,
    Noted,
    Piece,
    Quoted,
    if_known,
    in_lecture,
    in_proof,
    once,
)
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import full_kernel, x_
from exactbeta.model.marginals import BetaMarginal, History, shapes_of
from exactbeta.model.names import Names, written
from exactbeta.notation.tree import Chain, Expr, Mul, Sym, call, chain

_IN_A_SENTENCE = 2  # updates; more are easier to read one below another


def given_data(rate: Expr) -> Expr:
    return chain(rate, "|", Sym("data"))


def definition(names: Names) -> Piece:
    """What a success is, in the problem's terms."""
    sentence = names.words.definition()
    return once(Fact(sentence), Paragraph(sentence)) if sentence else None


def stated(names: Names, j: int) -> Fact:
    """The fact that the reader knows this rate's symbol and distribution."""
    return Fact((names.rates[j].name, names.distribution(j)))


def printed(law: Expr) -> Fact:
    """The fact that the problem, just above, gives a rate this distribution, independently of the others."""
    return Fact(("printed", words((law,)).replace(" ", "")))


def posterior_line(names: Names, j: int, past: History) -> Chain:
    alpha, beta, s, f, a, b = written(*shapes_of(past.prior), past.successes, past.failures, *names.shapes(j))
    return chain(given_data(names.symbols[j]), "~", call("Beta", alpha + s, beta + f), call("Beta", a, b))


def introduced(names: Names) -> list[Fact]:
    """The facts that the reader knows what each named rate's symbol stands for."""
    return [Fact((names.symbols[j], rate.name)) for j, rate in enumerate(names.rates) if names.is_arm(j)]


def symbols(names: Names) -> Piece:
    """What each symbol stands for, unless it is the rate's own name."""
    named = [j for j in range(len(names.rates)) if names.is_arm(j)]
    if not named:
        return None
    meanings = [phrase("{} for {}", names.symbols[j], names.rate(j)) for j in named]
    topics = introduced(names)
    singly = [once(topic, say("Write {}.", meaning)) for topic, meaning in zip(topics, meanings)]
    together: list[Piece] = [say("Write {}.", listed(meanings)), *map(Noted, topics)]
    return if_known(topics[0], singly, [if_known(topics[-1], singly, together)])


def update(names: Names, asked: bool = False) -> Step | None:
    """`asked` says that the posterior is itself the answer, and not only a step towards it."""
    pasts = {j: r.history for j, r in enumerate(names.rates) if isinstance(r, BetaMarginal) and r.history}
    if not pasts:
        return None
    later = "From here on, every probability is conditional on the data. The notation does not show this."
    rule, reminded = once("conjugacy", _conjugacy(names)), [_reminded(names, j) for j in pasts]
    return step(
        "update",
        "Update the prior" if len(pasts) == 1 else "Update the priors",
        symbols(names),
        definition(names),
        in_proof(Noted("conjugacy"), otherwise=[rule]) if asked else rule,
        *(_one(names, j, past, asked) for j, past in pasts.items()),
        # Once one rate has been recalled, a later part does not recall the others without it.
        *(if_known(fact, map(Noted, reminded)) for fact in reminded),
        in_lecture(say(later)) if len(names.rates) > 1 else None,
        hint=names.words.text(
            "Add the {successes} to the prior's first shape, and the {failures} to its second shape."
        ),
    )


def _reminded(names: Names, j: int) -> Fact:
    return Fact(("reminder", stated(names, j)))


def _conjugacy(names: Names) -> Paragraph:
    s, f, alpha, beta = map(Sym, "sfαβ")
    return names.say(
        "The posterior density is proportional to prior × likelihood. At a rate {}, a {} prior is proportional to {}. "
        "For independent outcomes with {} {successes} and {} {failures}, the likelihood is {}. Multiplying adds the "
        "exponents, so the posterior is {}.",
        x_,
        call("Beta", alpha, beta),
        full_kernel(alpha - 1, beta - 1),
        s,
        f,
        full_kernel(s, f),
        call("Beta", alpha + s, beta + f),
    )


def _one(names: Names, j: int, past: History, asked: bool) -> Piece:
    alpha, beta, s, f, a, b = written(*shapes_of(past.prior), past.successes, past.failures, *names.shapes(j))
    theta, counts = names.symbols[j], names.tally(past.successes, past.failures)
    whose = phrase("For {},", names.arm(j)) if len(names.rates) > 1 or names.is_arm(j) else ("Here",)
    given = say("{} the prior is {}, and the data are {}.", whose, call("Beta", alpha, beta), counts)
    shapes = call("Beta", alpha + s, beta + f), call("Beta", a, b)
    product: Chain = chain(Mul((full_kernel(alpha - 1, beta - 1), full_kernel(s, f))), full_kernel(a - 1, b - 1))
    lecture = (
        say("{} Prior × likelihood is proportional to", given.parts),
        show(product),
        say("This has the form of a Beta density. So the posterior is"),
        show(chain(theta, "~", *shapes)),
    )
    reminder = Quoted(chain(given_data(theta), "~", shapes[1]))
    line = posterior_line(names, j, past)
    briefly: list[Piece] = [given if asked else say("{} the data are {}, so {}.", whose, counts, line)]
    if len(names.rates) > _IN_A_SENTENCE:
        adding = names.say("Add the {successes} to each prior's first shape, and the {failures} to its second shape:")
        briefly = [once(Fact(adding), adding), show(line)]
    usual = once(
        stated(names, j),
        in_lecture(*lecture, booklet=briefly),
        again=[say("The posterior was found in {}.", WHERE) if asked else once(_reminded(names, j), reminder)],
    )
    if not asked:
        return usual
    factors = full_kernel(alpha - 1, beta - 1, theta), full_kernel(s, f, theta)
    return in_proof(
        given,
        say("The prior density is proportional to {}.", factors[0]),
        say("The outcomes are independent given {}, so the likelihood is proportional to {}.", theta, factors[1]),
        say("By Bayes' theorem, the posterior density is proportional to their product:"),
        show(chain(Mul(factors), full_kernel(a - 1, b - 1, theta))),
        say("Apart from a constant factor, this is the density of {}.", shapes[1]),
        Noted(stated(names, j)),
        otherwise=[usual],
    )
