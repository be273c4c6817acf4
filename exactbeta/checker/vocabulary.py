"""The words that the checker knows: functions, signs, links, and what a sentence is about."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache


def _table(rows: dict[str, str]) -> dict[str, str]:
    """The meaning of each spelling. In a spelling, _ stands for a space."""
    return {word.replace("_", " "): meaning for meaning, words in rows.items() for word in words.split()}


# Each function's own name, then its other spellings, in lower case and without dots. The evaluator gives
# the values; a function that it lacks is evaluated as QUESTION text.
_FUNCTIONS = _table(
    {
        "Beta": "beta be bêta betadistribution",
        "B": "β betafn",
        "Γ": "gamma",
        "C": "binom binomial choose comb combin ncr nchoosek kombinationen combinat",
        "!": "fact factorial fakultät",
        "√": "sqrt root raíz raiz racine wurzel radice wortel корень",
        "P": "pr prob probability",
        "E": "mean expectation",
        "Var": "var variance",
        "sd": "sd std stdev",
        "pbeta": "pbeta betacdf probbeta betaregularized",
        "sbeta": "betasf",
        "dbeta": "dbeta betapdf",
        "qbeta": "qbeta betappf betainv",
        "betadist": "betadist betavert loibeta betan distrbeta distbeta distribbeta betaverd бетарасп",
        "betainc": "betainc ibeta",
        "rising": "rising poch pochhammer rf",
        "betamean": "betamean",
        "betavar": "betavar",
        "betastd": "betastd",
        "betamedian": "betamedian",
        "dbinom": "dbinom binompmf binopdf",
        "pbinom": "pbinom binomcdf binocdf",
        "sbinom": "binomsf",
        "dbbinom": "dbbinom dbetabinom betabinompmf",
        "pbbinom": "pbbinom pbetabinom betabinomcdf",
        "sbbinom": "betabinomsf",
        "dhyper": "dhyper",
        "phyper": "phyper",
        "arcsin": "arcsin asin",
        "Φ": "pnorm normcdf",
        "ψ": "digamma psi",
        "ψ′": "trigamma",
        "binomdist": "binomdist",
        "lgamma": "lgamma gammaln",
        "lbeta": "lbeta betaln",
        "lchoose": "lchoose",
        "ln": "ln log",
        "others": "others",
        "pow": "pow power",
        **{name: name for name in ("exp", "max", "min", "abs", "mode", "median", "pdf", "cdf", "quantile")},
        **{name: name for name in ("future", "predictive", "best", "loss")},
        "odds_ratio": "oddsratio",
    }
)
_LETTERS = {**{letter: letter for letter in "BCEPΓfFΦψ"}, "β": "B", "V": "Var"}


def function_named(name: str) -> str | None:
    if len(name) == 1:
        return _LETTERS.get(name)
    parts = name.lower().split(".")
    return _FUNCTIONS.get("".join(parts[-2:])) or _FUNCTIONS.get(parts[-1])


OPERATORS = _table(
    {
        "*": "times multiplied_by mal fois dot cdot",
        "÷": "divided_by",
        "/": "over out_of",
        "+": "plus",
        "-": "minus",
        "choose": "choose nCr",
    }
)
POSTFIXES = _table({"%": "percent pct pc prozent procent", "^ 2": "squared", "^ 3": "cubed", "!": "factorial"})

# Nouns after which a small number only tells one from another, as in "arm 2".
LABELS = _table(
    {
        "arm": "arm variant group treatment option drug version page machine bras brazo braccio braço groupe gruppe "
        "grupo gruppo variante traitement tratamiento behandlung ramię",
        "other": "term patient step case stage day week",
    }
)

# Words that may stand between two values and say that they are the same.
LINKS = _table(
    {
        "is": "is are was equals equal est vaut ist beträgt es vale é è равно равна равен 为 是 等于",
        "restates": "about approx approximately roughly around ca circa i.e ie exact exactly environ soit etwa "
        "ungefähr cirka omkring ongeveer około cerca aproximadamente примерно 约 约为 即 simplifies reduces cancels",
        "leads": "gives giving yields leaves leaving makes becomes comes works get so donne ergibt da",
        "filler": "which that this it to out just simply then also therefore",
    }
)

# The stems that say what a value is, in the languages that classes most often write in.
_TOPICS = {
    "answer": r"answer|ans$|réponse|antwort|respuesta|resposta|risposta|antwoord|odpowiedź|ответ|.*答",
    "result": r"result|bf$|résultat|ergebnis|risultato|conclusion|final|итог|.*结果|.*結果",
    "sd": r"sd$|deviation|écart|standardabw|desviaci",
    "variance": r"varian[cz]|variância|var$|дисперси|.*方差|.*分散",
    "mean": r"means?$|expect|espérance|moyenne|erwartungswert|mittelwert|m[eé]dia$|esperanza|средн|.*(?:均|期望)",
    "mode": r"mode$|modus$|moda$|map$",
    "median": r"m[eé]dian|quantil|percentile",
    "density": r"densit|pdf|dichte|densidad|плотност|.*密度",
    "cdf": r"cdf|cumulative|répartition|verteilungsfunktion|.*分布函数",
    "probability": r"prob|chances?$|percent|likely|wahrscheinlich|kans$|prawdopodob|вероятност|.*概率|.*確率",
    "interval": r"interval|cr?i$|hdi$|hpd|интервал|.*区间",
    "prior": r"priors?$|priori$|априорн|.*先验|.*事前",
    "posterior": r"post$|posterior|updat|апостериорн|.*后验|.*事後",
    "check": r"check|sanity|verif|vérif|probe$|kontrolle|comproba|провер",
    "symmetry": r"s[yi]mm?[eé]tr|identical|iid$|exchangeab|same$|симметр|.*对称",
    "supposing": r"if$|suppos|unless|would|whether|instead|rather|naive|tempting",
    "bounding": r"not$|.*n't$|never|≠|pas$|nicht$|than$|above|below|under$|least|most$|nearly|almost|vs?$|versus",
    "simulation": r"simul|sims?$|monte|mc$|draws|normal$|gauss",
    "hedge": r"or$|either|maybe|perhaps|possibly|alternativ|oder$|ou$|could$|might$",
    "quantity": r"odds|mle$|likelihood|sample|observed|raw$|proportion$|data$|empirical|frequentist|weight|shr[iu]nk"
    r"|width|regret|compar|uniform$",
    # What follows one of these is only part of a larger formula, the rest of which is in words.
    "governing": r"(?:of|by|from|over|times|twice|half|plus|minus|de|du|par|von|durch|por|di|на|от)$",
}
OPPOSING = re.compile(
    r"no$|not$|.*n't$|none|fail|los[eist]|wors|wrong|other|opposite|complement|remain|rest$|only|while|whereas|against"
    r"|control|placebo|old|second|fewer|less|lower|below|under|miss|risk|error"
)
"""Words by which a sentence turns from an event to its opposite."""
_TOPIC = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _TOPICS.items()))


@lru_cache(maxsize=4096)
def topic(word: str) -> str:
    """What a word says about the value beside it, such as "mean" or "supposing". For most words it is ""."""
    match = _TOPIC.match(word.lower().replace(".", ""))
    return match.lastgroup or "" if match else ""


def topics(words: Iterable[str]) -> list[str]:
    return [found for word in words if (found := topic(word))]
