"""What each kind of question says of itself. The values are worked by hand, from the densities named here."""

from typing import get_args

import pytest
import sympy

from exactbeta import Beta, Design, Mixture, P, Prior, SameAs, Trial, bayes_factor, calc
from exactbeta.document.blocks import words
from exactbeta.model import questions as q
from exactbeta.model.names import Names
from exactbeta.notation.printers import as_text

X, Y = Beta(3, 2), Beta(2, 3)
U, V, W = Beta(1, 1), Beta(1, 1), Beta(1, 1)  # so that events are areas in the unit square or cube
RISING = Beta(2, 1)  # density 2x, CDF x², and k successes in n with chance (k + 1)/C(n + 2, 2)

ARMS = {"A": Beta(2, 1), "B": Beta(1, 2)}  # P(A > B) = 5/6, E[max] = 7/10, E[min] = 3/10
HIGH, LOW = Trial(ARMS), Trial(ARMS, higher_is_better=False)
TWINS = {"A": Beta(2, 1), "B": SameAs("A"), "C": Beta(1, 2)}
TIED, TIED_LOW = Trial(TWINS), Trial(TWINS, higher_is_better=False)
LEVEL = Trial({"A": Beta(1, 3), "B": Beta(2, 2), "C": Beta(5, 5), "D": Beta(2, 6)})  # means 1/4, 1/2, 1/2, 1/4
LEVEL_LOW = Trial(dict(zip(LEVEL, LEVEL.rates)), higher_is_better=False)
COIN = Mixture([(1, 1 / 2), (1, Prior(1, 1))])  # two heads have chances 1/4 and 1/3
PATH = HIGH.replay([("A", 0)])
SHORT = Design(U > 1 / 2, 2, 0.8, looks=[1], futility=0.3)  # a first failure stops it, and only two successes pass
HEADS = {"successes": 2, "failures": 0}
x = sympy.Symbol("x")

THAT = "posterior probability that"
NEXT = "predictive probability of"
THOMPSON = "probability that Thompson sampling assigns the next patient to arm"
GREEDY = "probability that the greedy rule assigns the next patient to arm"
BOTH = "(where θ_A is the rate of arm A and θ_B is the rate of arm B)"

# An answer, its label, and its statement without the full stop, or a first word that is "The".
STATEMENTS = [
    (1 - P(X > Y), "1 − P(X > Y)", "value of 1 − P(X > Y) is 17/70 ≈ 0.2429"),
    ((U * V).mean(), "E[X Y]", "posterior mean of X Y is 1/4 = 0.25"),
    (P(U > 0.75, given=U > 0.5), "P(θ > 3/4 | θ > 1/2)", f"{THAT} θ > 3/4 given that θ > 1/2 is 1/2 = 0.5"),
    (calc("smallest(n, 2^n > 5)"), "n", "smallest n for which 2^n > 5 is 3"),
    (
        PATH.probability,
        "P_path",
        "Under Thompson sampling, the product of each assignment's probability given the history before it "
        "is 5/6 ≈ 0.8333",
    ),
    (SHORT.at(0.5).success, "P_success", "chance that the trial succeeds (if θ = 1/2) is 1/4 = 0.25"),
    (SHORT.at(0.5).futility, "P_futility", "chance of stopping early for futility (if θ = 1/2) is 1/2 = 0.5"),
    (SHORT.at(0.5).efficacy, "P_efficacy", "chance of stopping early for efficacy (if θ = 1/2) is 0"),
    (SHORT.at(0.5).patients, "E_n", "expected number of patients (if θ = 1/2) is 3/2 = 1.5"),
    (SHORT.at(0.5).successes, "E_s", "expected number of successes (if θ = 1/2) is 3/4 = 0.75"),
    (
        SHORT.type_one_error(),
        "α",
        "largest chance of success outside the event θ > 1/2 or on its boundary (reached at θ = 1/2) is 1/4 = 0.25",
    ),
    (
        SHORT.chance_of_success("1/1"),
        "P_final",
        "predictive probability that the trial would succeed if it ignored its looks (after 1 of 1) is 2/3 ≈ 0.6667",
    ),
    (Prior(2, 1).mean(), "E[θ]", "prior mean of θ is 2/3 ≈ 0.6667"),
    (P(Prior(2, 1) > Prior(1, 2)), "P(X > Y)", "prior probability that X exceeds Y is 5/6 ≈ 0.8333"),
    (P(Prior(2, 1) > Beta(1, 2)), "P(X > Y)", "probability that X exceeds Y is 5/6 ≈ 0.8333"),
    (P(abs(U - V) < 0.5), "P(−1/2 < X − Y < 1/2)", f"{THAT} −1/2 < X − Y < 1/2 is 3/4 = 0.75"),
    (P(abs(U - V) >= 0.5), "P(abs(X − Y) ≥ 1/2)", f"{THAT} abs(X − Y) ≥ 1/2 is 1/4 = 0.25"),
    (P(1 - U / V > 0.5), "P(1 − X/Y > 1/2)", f"{THAT} 1 − X/Y > 1/2 is 1/4 = 0.25"),
    ((X / Y - 1).mean(), "E[X/Y − 1]", "posterior mean of the lift X/Y − 1 is 7/5 = 1.4"),
    ((U - V).std(), "sd(X − Y)", "posterior standard deviation of the difference X − Y is √6/6 ≈ 0.4082"),
    (U.future(1).mean(), "E[S]", "predictive mean of the number of successes among 1 future patient is 1/2 = 0.5"),
    (X.mode(), "mode(θ)", "posterior mode of θ is 2/3 ≈ 0.6667"),
    (U.median(), "median(θ)", "posterior median of θ is 1/2 = 0.5"),
    (RISING.interval(0.75, "hdi").low, "x_L", "lower end of the 75% highest-density interval of θ is 1/2 = 0.5"),
    (RISING.cdf(x), "F(x)", "posterior CDF of θ at x between 0 and 1 is x²"),
    (COIN.weights[1], "w₂", "prior probability of the second hypothesis is 1/2 = 0.5"),
    (COIN.update(**HEADS).weights[0], "w₁", f"{THAT} θ is exactly 0.5 is 3/7 ≈ 0.4286"),
    (
        bayes_factor(1 / 2, Prior(1, 1), **HEADS),
        "K",
        "With 2 successes and 0 failures, the Bayes factor for θ = 1/2 against θ ~ Beta(1, 1) is 3/4 = 0.75",
    ),
    (bayes_factor(Prior(1, 1).update(**HEADS) > 0.5), "K", "Bayes factor for θ > 1/2 against its opposite is 7"),
    (
        Trial.from_counts(["1/1", "0/1"]).bayes_factor(),  # (1/2)(1/2) over 1/6
        "K",
        "Bayes factor for separate rates against one shared rate is 3/2 = 1.5",
    ),
    (P(X > Y), "P(X > Y)", f"{THAT} X exceeds Y is 53/70 ≈ 0.7571"),
    (P(X < Y), "P(X < Y)", f"{THAT} X is below Y is 17/70 ≈ 0.2429"),
    (P(X >= Y), "P(X ≥ Y)", f"{THAT} X is at least Y is 53/70 ≈ 0.7571"),
    (P(X <= Y), "P(X ≤ Y)", f"{THAT} X is at most Y is 17/70 ≈ 0.2429"),
    (P(-X > -Y), "P(X < Y)", f"{THAT} X is below Y is 17/70 ≈ 0.2429"),
    (P(U > V + 0.2), "P(X > Y + 0.2)", f"{THAT} X > Y + 0.2 is 8/25 = 0.32"),
    (P(U - V < 0.2), "P(X < Y + 0.2)", f"{THAT} X < Y + 0.2 is 17/25 = 0.68"),
    (P(U + 0.2 >= V), "P(X ≥ Y − 0.2)", f"{THAT} X ≥ Y − 0.2 is 17/25 = 0.68"),
    (P(U > 2 * V), "P(X > 2Y)", f"{THAT} X > 2Y is 1/4 = 0.25"),
    (P(U / 2 <= V + 0.1), "P(X ≤ 2Y + 0.2)", f"{THAT} X ≤ 2Y + 0.2 is 21/25 = 0.84"),
    (P(LOW["A"] > LOW["B"]), "P(θ_A > θ_B)", f"{THAT} the rate of arm A exceeds the rate of arm B is 5/6 ≈ 0.8333"),
    (P(TIED["A"] > TIED["B"]), "P(θ_A > θ_B)", f"{THAT} the rate of arm A exceeds the rate of arm B is 0"),
    (P(TIED["A"] < TIED["B"]), "P(θ_A < θ_B)", f"{THAT} the rate of arm A is below the rate of arm B is 0"),
    (P(TIED["A"] >= TIED["B"]), "P(θ_A ≥ θ_B)", f"{THAT} the rate of arm A is at least the rate of arm B is 1"),
    (P(TIED["A"] <= TIED["B"]), "P(θ_A ≤ θ_B)", f"{THAT} the rate of arm A is at most the rate of arm B is 1"),
    (P(TIED["A"] > TIED["B"] - 0.2), "P(θ_A > θ_B − 0.2)", f"{THAT} θ_A > θ_B − 0.2 {BOTH} is 1"),
    (P(TIED["A"] > 2 * TIED["B"] - 0.2), "P(θ_A > 2θ_B − 0.2)", f"{THAT} θ_A > 2θ_B − 0.2 {BOTH} is 1/25 = 0.04"),
    (P((RISING > V) & (RISING > W)), "P(X > max(Y,Z))", f"{THAT} X exceeds Y and Z is 1/2 = 0.5"),
    (P((RISING < V) & (RISING < W)), "P(X < min(Y,Z))", f"{THAT} X is below Y and Z is 1/6 ≈ 0.1667"),
    (P((V < RISING) & (W < RISING)), "P(Y > max(X,Z))", f"{THAT} Y exceeds X and Z is 1/2 = 0.5"),
    (P(RISING > 0.2), "P(θ > 0.2)", f"{THAT} θ > 0.2 is 24/25 = 0.96"),
    (P(RISING < 0.2), "P(θ < 0.2)", f"{THAT} θ < 0.2 is 1/25 = 0.04"),
    (P(1 - RISING <= 0.8), "P(θ ≥ 0.2)", f"{THAT} θ ≥ 0.2 is 24/25 = 0.96"),
    (RISING.cdf(0.2), "P(θ ≤ 0.2)", f"{THAT} θ ≤ 0.2 is 1/25 = 0.04"),
    (P((RISING >= 0.2) & (RISING < 0.6)), "P(0.2 ≤ θ < 0.6)", f"{THAT} 0.2 ≤ θ < 0.6 is 8/25 = 0.32"),
    (P((RISING > 0.2) & (RISING > 0.6)), "P(θ > 0.6)", f"{THAT} θ > 0.6 is 16/25 = 0.64"),
    (P((RISING <= 0.2) & (RISING < 0.6)), "P(θ ≤ 0.2)", f"{THAT} θ ≤ 0.2 is 1/25 = 0.04"),
    (P(RISING.future(3) == 1), "P(S = 1)", f"{NEXT} exactly 1 success among 3 future patients is 1/5 = 0.2"),
    (P(RISING.future(3) >= 2), "P(S ≥ 2)", f"{NEXT} at least 2 successes among 3 future patients is 7/10 = 0.7"),
    (P(RISING.future(3) > 1), "P(S ≥ 2)", f"{NEXT} at least 2 successes among 3 future patients is 7/10 = 0.7"),
    (P(RISING.future(3) <= 2), "P(S ≤ 2)", f"{NEXT} at most 2 successes among 3 future patients is 3/5 = 0.6"),
    (P(RISING.future(3) < 2), "P(S ≤ 1)", f"{NEXT} at most 1 success among 3 future patients is 3/10 = 0.3"),
    (P(RISING.future(1) == 0), "P(S = 0)", f"{NEXT} exactly 0 successes among 1 future patient is 1/3 ≈ 0.3333"),
    (
        P((RISING.future(3) > 0) & (RISING.future(3) < 3)),
        "P(1 ≤ S ≤ 2)",
        f"{NEXT} at least 1 and at most 2 successes among 3 future patients is 1/2 = 0.5",
    ),
    (
        P(LOW["A"].future(3) >= 2),
        "P(S ≥ 2)",
        f"{NEXT} at least 2 events among 3 future patients on arm A is 7/10 = 0.7",
    ),
    (RISING.mean(), "E[θ]", "posterior mean of θ is 2/3 ≈ 0.6667"),
    (RISING.predictive(), "E[θ]", f"{NEXT} success for a future patient is 2/3 ≈ 0.6667"),
    (RISING.variance(), "Var(θ)", "posterior variance of θ is 1/18 ≈ 0.05556"),
    (RISING.pdf(0.2), "f(0.2)", "posterior density of θ at 0.2 is 2/5 = 0.4"),
    (RISING.quantile(0.04), "Q(0.04)", "0.04 quantile of θ is 1/5 = 0.2"),
    (HIGH.best()["A"], "q_A", f"{THAT} arm A is best is 5/6 ≈ 0.8333"),
    (LOW.best()["A"], "q_A", f"{THAT} arm A is best (has the lowest rate) is 1/6 ≈ 0.1667"),
    (TIED.best()["B"], "q_B", f"{THAT} arm B is best is 5/6 ≈ 0.8333"),
    (TIED_LOW.best()["B"], "q_B", f"{THAT} arm B is best (has the lowest rate) is 1/6 ≈ 0.1667"),
    (HIGH.expected_loss()["A"], "L_A", "expected loss from choosing arm A is 1/30 ≈ 0.03333"),
    (LOW.expected_loss()["A"], "L_A", "expected loss from choosing arm A is 11/30 ≈ 0.3667"),
    (TIED.expected_loss()["B"], "L_B", "expected loss from choosing arm B is 1/30 ≈ 0.03333"),
    (LOW.means()["B"], "m_B", "posterior mean of the rate of arm B is 1/3 ≈ 0.3333"),
    (HIGH.predictive("B"), "m_B", f"{NEXT} success for a future patient on arm B is 1/3 ≈ 0.3333"),
    (LOW.predictive("B"), "m_B", f"{NEXT} an event for a future patient on arm B is 1/3 ≈ 0.3333"),
    (HIGH.allocation()["A"], "r_A", f"{THOMPSON} A is 5/6 ≈ 0.8333"),
    (LOW.allocation()["A"], "r_A", f"{THOMPSON} A is 1/6 ≈ 0.1667"),
    (TIED.allocation()["B"], "r_B", f"{THOMPSON} B is 5/12 ≈ 0.4167"),
    (TIED.allocation(ties="first")["A"], "r_A", f"{THOMPSON} A is 5/6 ≈ 0.8333"),
    (TIED.allocation(ties="first")["B"], "r_B", f"{THOMPSON} B is 0"),
    (LEVEL.allocation("greedy")["C"], "r_C", f"{GREEDY} C is 1/2 = 0.5"),
    (LEVEL.allocation("greedy", "first")["B"], "r_B", f"{GREEDY} B is 1"),
    (LEVEL.allocation("greedy", "first")["C"], "r_C", f"{GREEDY} C is 0"),
    (LEVEL_LOW.allocation("greedy")["D"], "r_D", f"{GREEDY} D is 1/2 = 0.5"),
    (LEVEL_LOW.allocation("greedy", "first")["A"], "r_A", f"{GREEDY} A is 1"),
    (
        LEVEL.allocation("equal", "first")["D"],
        "r_D",
        "probability that equal allocation assigns the next patient to arm D is 1/4 = 0.25",
    ),
    (
        HIGH.predictive(HIGH.allocation()),
        "P(S = 1)",
        f"{NEXT} success for a patient assigned by Thompson sampling is 11/18 ≈ 0.6111",
    ),
    (
        LOW.predictive(LOW.allocation("greedy")),
        "P(S = 1)",
        f"{NEXT} an event for a patient assigned by the greedy rule is 1/3 ≈ 0.3333",
    ),
    (
        HIGH.predictive({"A": 0.2, "B": 0.8}),
        "P(S = 1)",
        f"{NEXT} success for a patient assigned by the given allocation probabilities is 2/5 = 0.4",
    ),
    (
        LOW.predictive(HIGH.allocation()),
        "P(S = 1)",
        f"{NEXT} an event for a patient assigned by the given allocation probabilities is 11/18 ≈ 0.6111",
    ),
]

GIVEN = "given the model, the prior and the data"
RANKING = (
    f"The answer compares the rates, {GIVEN}. Do not read it as the next patient's chance of {{}}, or as a p-value."
)
FACTOR = (
    "A Bayes factor is the posterior odds divided by the prior odds. A factor above 1 favours the first "
    "hypothesis, and a factor below 1 favours the second. Do not read it as a probability."
)

MEANINGS = [
    (1 - P(X > Y), "No value was rounded before it was used."),
    ((U * V).mean(), f"The answer describes belief about the rates, {GIVEN}."),
    (calc("smallest(n, 2^n > 5)"), "Every smaller n was tried. The condition need not hold at every larger n."),
    (
        PATH.probability,
        "This product is not the probability of the whole path. The whole path also has a factor for each outcome, "
        "and those factors depend on the true rates.",
    ),
    (
        SHORT.at(0.5).success,
        "The answer describes many repeats of the trial, with fixed true rates. It is not a posterior belief.",
    ),
    (
        SHORT.chance_of_success("1/1"),
        "The answer averages over the outcomes still to come. It assumes that the trial runs to its end.",
    ),
    (P(abs(U - V) < 0.5), f"The answer is a degree of belief about the gap between the rates, {GIVEN}."),
    ((X - Y).mean(), "The mean is an average over the possible values of both rates."),
    (X.future(3).mean(), "The mean is an average of the possible counts, so it need not be a whole number."),
    (X.std(), "The answer measures uncertainty about the rate. It does not measure how much patients vary."),
    (X.future(3).std(), "The answer allows for chance in the outcomes, and for uncertainty about the rate."),
    (
        X.mode(),
        "The mode is the rate at which the density is highest. For the next patient's chance of success, use the mean.",
    ),
    (X.interval(kind="hdi").low, "No shorter interval holds as much probability."),
    (X.pdf(x), "The density is 0 below 0 and above 1."),
    (COIN.weights[0], "Each probability is a degree of belief about the rate, under the prior, before any data."),
    (bayes_factor(1 / 2, Prior(1, 1), **HEADS), FACTOR),
    (bayes_factor(Prior(1, 1).update(**HEADS) > 0.5), FACTOR),
    (Trial.from_counts(["1/1", "0/1"]).bayes_factor(), FACTOR),
    (P(X < Y), RANKING.format("success")),
    (HIGH.best()["A"], RANKING.format("success")),
    (LOW.best()["A"], RANKING.format("an event")),
    (P(X > 0.2), f"The answer is a degree of belief about the rate, {GIVEN}. Do not read it as a p-value."),
    (P(X.future(3) > 1), "The answer allows for chance in the outcomes, and for uncertainty about the rate."),
    (X.mean(), "The mean is the rate averaged over the posterior. It is also the next patient's chance of success."),
    (X.predictive(), "The answer allows for chance in the outcomes, and for uncertainty about the rate."),
    (HIGH.means()["A"], "A mean describes one arm alone. It does not say how likely that arm is to be best."),
    (X.variance(), "The answer measures uncertainty about the rate. It does not measure how much patients vary."),
    (X.pdf(0.2), "A density is not a probability, and can exceed 1. A probability is an area under the density."),
    (
        X.quantile(0.2),
        f"The answer describes belief about the rate, {GIVEN}. It does not describe repeated experiments.",
    ),
    (
        LOW.expected_loss()["A"],
        "An expected loss is on the same scale as the rates. It allows for how likely the choice is to be wrong, "
        "and for how much is lost if it is wrong.",
    ),
    (
        HIGH.allocation()["A"],
        "An allocation probability is the chance that the arm is chosen. "
        "Do not read it as the next patient's chance of success.",
    ),
    (
        HIGH.predictive(HIGH.allocation()),
        "The answer predicts one outcome, before the arm is chosen. It does not say which arm is best.",
    ),
]

BEST = "P(best)", "probability that each arm is best"
LOSS = "Expected loss", "expected loss of each arm"
SHARE = "Allocation", "allocation to each arm"
CHANCE = "Next patient", "predictive probability for each arm"

# An answer; the column, the title and the question that head it.
HEADINGS = [
    (HIGH.best(), *BEST, "How likely is it that this arm has the highest rate?"),
    (LOW.best(), *BEST, "How likely is it that this arm has the lowest rate?"),
    (HIGH.expected_loss(), *LOSS, "By how much, on average, does this arm's rate fall short of the highest?"),
    (LOW.expected_loss(), *LOSS, "By how much, on average, does this arm's rate exceed the lowest?"),
    (LOW.allocation(), *SHARE, "How likely is Thompson sampling to send the next patient to this arm?"),
    (LOW.allocation("greedy"), *SHARE, "How likely is the greedy rule to send the next patient to this arm?"),
    (LOW.means(), "Mean", "posterior means", "What is this arm's rate, averaged over the posterior?"),
    (HIGH.predictive("A"), *CHANCE, "What is the chance of success for a future patient on this arm?"),
    (LOW.predictive("A"), *CHANCE, "What is the chance of an event for a future patient on this arm?"),
]


def named(rows):
    return [pytest.param(*row, id=f"{type(row[0].asked).__name__}-{i}") for i, row in enumerate(rows)]


@pytest.mark.parametrize(("answer", "label", "statement"), named(STATEMENTS))
def test_label_and_statement(answer, label, statement):
    assert as_text(answer.asked.label(Names(answer.asked.rates))) == label
    assert answer.statement == (f"{statement}." if statement.startswith(("Under ", "With ")) else f"The {statement}.")


@pytest.mark.parametrize(("answer", "meaning"), named(MEANINGS))
def test_meaning(answer, meaning):
    assert words(answer.asked.meaning(Names(answer.asked.rates))) == meaning


@pytest.mark.parametrize(("answer", "column", "title", "asks"), named(HEADINGS))
def test_heading(answer, column, title, asks):
    heading = answer.asked.heading(Names(answer.asked.rates))
    assert (heading.column, words(heading.title), words(heading.asks)) == (column, title, asks)


@pytest.mark.parametrize(
    ("table", "rows", "kinds"),
    [
        ("STATEMENTS", STATEMENTS, q.AnyQuestion),
        ("MEANINGS", MEANINGS, q.AnyQuestion),
        ("HEADINGS", HEADINGS, q.AnyArmQuestion),
    ],
    ids=["statements", "meanings", "headings"],
)
def test_every_kind_of_question_has_a_row(table, rows, kinds):
    missing = {kind.__name__ for kind in get_args(kinds)} - {type(row[0].asked).__name__ for row in rows}
    assert not missing, f"add a row to {table} for {sorted(missing)}"


def test_an_interval():
    """The CDF x² reaches 0.04 at 0.2, and 0.96 at 0.97980."""
    assert words(RISING.interval(0.92).sentence()) == (
        "With posterior probability 92%, θ lies between 1/5 and about 0.9798, "
        "and the two tails outside are equally likely."
    )


@pytest.mark.parametrize(("trial", "winner"), [(HIGH, "arm A is best is"), (LOW, "arm B is best (has the lowest")])
def test_a_trial_ends_with_its_likeliest_winner(trial, winner):
    assert winner in words(trial.document().blocks[-1].parts)


def test_an_arm_beside_a_bare_symbol_is_a_symbol_too():
    arm, gloss = Beta(2, 1, name="P"), "(where θ_P is the rate of arm P)"
    assert P(arm > Beta(1, 2)).statement == f"The {THAT} θ_P > Y {gloss} is 5/6 ≈ 0.8333."
    both = (arm > Beta(1, 1)) & (arm > Beta(1, 1))
    assert P(both).statement == f"The {THAT} θ_P > max(Y,Z) {gloss} is 1/2 = 0.5."
