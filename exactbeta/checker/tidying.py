"""Prose and markup around mathematics: what carries no meaning goes, and words for signs become the signs."""

from __future__ import annotations

import re
from collections.abc import Callable

BREAK = "\0"
"""Separates statements within a line."""

_ENDS = rf"(?= *(?:$|[.,;]\s|[.,;!]$|and\b|so\b|{BREAK}|\(\D))"
_VALUE = r"[\d.½⅓⅔¼¾\\](?:[^\sA-Za-z\\]|\\[a-z]{1,9}\b| [-+*/%] ?){0,60}?"
_INTEGRAL = r"(∫|\b[Ii]nt(?:egral)?\b)"
_LIMITS = r"(?:from ([\d./]+) to ([\d./]+)|(?:over|on) [\[(]([\d./]+), ?([\d./]+)[\])])"
_ARROWS = r"={1,3}>|(?<!\d)-{1,3}>|<-{1,3}(?!\d)|(?<!\d)→|[←⇒⟹∴#✓✔✗?]|//|\\(?:Rightarrow|implies|therefore)"
_ABOUT = r"(?:,? (?:which |that )?is|[,=])? ?\(?(?<!\\)\b(?:about|approx(?:imately|\.)?|roughly|exactly(?= \d+/))"
_IS = r"(?<=[\d)%]|\b[a-dnP]),? (?:which |that )?(?:is equal to|equals|is|gives|or|i\.?e\.?)"
_ANSWER = r"\b(?:answer|ans|result|prob(?:ability)?) ?(?:is\b:?|[:=]|(?=[≈~]))|^ *(?:final )?ans(?:wer)?\b"

_MARKUP = [
    (r"\\(?:begin|end)\{\w{1,20}\*?\}|\\[\[\]()]|\$|\\no(?:number|tag)|\\tag\{\w*\}|`|\\displaystyle", " "),
    (r"\\(?:text|textbf|textit|mbox)\{([^{}]*)\}(?![(}])", r" \1 "),
    (r"\\(?:boxed|mathbf|underline)(?=\{)", ""),
    (r"(?<![\w)])\*\*(\S.{0,80}?)\*\*(?![\w(])", r"\1"),
    (r" {4,}", "   "),
    (r"₀ˣ", "_0^x "),
    (r"ℙ", "P"),
    (r"\bP\(Y_?\{?(?:\\mathrm\{| )?(?:new|next)[ }]*= ?1(?:[^()]{0,40}= ?(\w+))?[^()]{0,9}\)", r"P(success \1)"),
    (r"(?i),? \(?to \d+ (?:decimal places?|significant (?:figures|digits)|sig\.? figs?)\)?", ""),
    (r"^(\d+) out of (\d+)\.?$", r"\1/\2"),
    (r"(?<=\)) (?=\w{1,12} ?~)", "; "),
    (r"\bw/(?= )", "with"),
    (r"\](?: evaluated| ?\|)(?= from|_)", "]"),
    (r"\b([A-Za-z]\d? ?= ?[\d./]{1,12}) {1,3}(?=[A-Za-z]\d? ?=)", r"\1; "),
    (r"𝔼", "E"),
    (r"(?<=[\d)]) : (?=[\d(])", " / "),
    (r" \([A-Za-z ]{2,20}\)(?= ?[~=])", ""),
    (r"(~|\\sim) ?B\(", r"\1 Beta("),
    (r"(?<=[\d)\]]) +\(([A-Za-z] ?=[^()]{1,40})\)", rf" {BREAK} \1 {BREAK}"),
]
_PROSE = [
    (rf"\\\\(?:\[\w+\])?|\\cr\b|\\q?quad(?!\{{\}})|{_ARROWS}", f" {BREAK} "),
    (r"^ *(?:\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\)(?= +[^-+*/=])|\d{1,2}\.(?= )|[•>])", " "),
    (r"^ *[-*](?= +(?:[A-Za-z]|[^=]+=))", " "),
    (r"(?i)\b(?:step|line|part|question|problem|exercise|ex|q|hw|sheet)\.? ?\d+[a-z]?[:.)](?!\d)", BREAK),
    (r"(?i)\bterm ?_?(\d+)\b", r"T_\1"),
    (r"\b(θ|theta|p|q|m)([A-E])\b", r"\1_\2"),
    (r"(?: ?\| ?|\\mid )(?:data|H|D)\b", ""),
    (rf"{_INTEGRAL}(?: of)?([^=]{{1,200}}?),? {_LIMITS}", r"\1 from \3\5 to \4\6 of \2"),
    (r"(?i)(?<=[\d)]) (?:times|multiplied by) (?=[\d(BC])", " * "),
    (r"(?i)(?<=[\d)]) (?:over|divided by) (?=[\d(BC])", " / "),
    (r"(?i)(?<=[\d)]) plus (?=[\d(BCP])", " + "),
    (r"(?i)(?<=[\d)]) minus (?=[\d(BCP])", " - "),
    (r"(?i)(?<=\d) ?per ?cent\b", "%"),
    (r"\((?:to )?\d+ ?(?:d\.?p|s\.?f)\.?\)|(?:,? \bto |(?<=\d\d) )\d{1,2} ?(?:d\.?p|s\.?f)\b\.?", ""),
    (rf"(?i)(?:{_ANSWER})(?= *(?:[^A-Za-z ]|about|approx))", f"{BREAK} P = "),
    (rf"(?i){_ABOUT} ({_VALUE})\)?{_ENDS}", r" ≈ \1"),
    (rf"(?i){_IS} ({_VALUE}){_ENDS}", r" = \1"),
    (rf"(?<=[\d%]) +\((?=[=≈~]|0?[.,]\d+\)|[\d.,]+ ?%\))[=≈~]? ?([^()]{{1,40}})\){_ENDS}", r" ≈ \1"),
    (r"= {0,3}[≈=]", "≈"),
    (r":=", "="),
]  # fmt: skip

_WORDY_EVENT = r"\b(?:P|Pr|Prob)\(((?=[^()]{0,60}(?<![\\_{A-Za-z])(?!and|max|min)[A-Za-z]{3})[^()=]{4,80})\)"
_NOT_NAMES = r"(?i:answer|ans|result|prob|probability|so|which|this|that|it|then|and|is|get|gives|hence|pi|f[xy]|dx)"


def own_names(text: str) -> set[str]:
    """Words that the writer uses as symbols, as in "numerator = 44/105"."""
    return set(re.findall(rf"(?m)^[-*• \t]{{0,9}}(?!{_NOT_NAMES}\b)([A-Za-z]{{2,20}}\d?) ?=", text))


def wordy_events(text: str) -> set[str]:
    """The insides of labels such as P(A is best)."""
    return set(re.findall(_WORDY_EVENT, text))


def tidied(line: str, label: Callable[[str], str], names: set[str]) -> str:
    """`label` turns the words inside P(...), as in P(A is best), into mathematics."""
    for pattern, replacement in _MARKUP:
        line = re.sub(pattern, replacement, line)
    line = re.sub(_WORDY_EVENT, lambda match: label(match[1]) or match[0], line)
    for pattern, replacement in _PROSE:
        line = re.sub(pattern, replacement, line)

    def as_symbol(match: re.Match[str]) -> str:
        around = line[max(0, match.start() - 2) : match.start()] + line[match.end() : match.end() + 2]
        return f"v_{match[0]}" if match[0] in names and re.search("[=*/+×·-]", around) else match[0]

    return re.sub(r"(?<![\w\\])[A-Za-z]{2,20}\d?\b(?![(_])", as_symbol, line) if names else line
