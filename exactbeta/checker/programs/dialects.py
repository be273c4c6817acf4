"""R, MATLAB and spreadsheet formulas differ from Python in a few tokens, so one parser serves them all.

A range a:b becomes a @ b.
"""

from __future__ import annotations

import ast
import re
import warnings

_WIDEST = 2_000  # characters of one command: Python's parser recurses on long ones
_SPELLINGS = {
    "<-": "=",
    "^": "**",
    ":": "@",
    "$": ".",
    "::": ".",
    "%*%": "*",
    ".*": "*",
    "./": "/",
    ".^": "**",
    "@(": "function(",
    "lambda": "lambda_",
}
_TOKEN = re.compile(r'"[^"]*"|#.*|' + "|".join(map(re.escape, sorted(_SPELLINGS, key=len, reverse=True))))
_FUNCTION = re.compile(r"(?s)\s*([\w.]+) *= *function ?\(([^()]*)\)\s*\{(.*)\}\s*")


def is_unfinished(source: str) -> bool:
    code = re.sub(r"#.*", "", source).rstrip()
    return sum(map(code.count, "([{")) > sum(map(code.count, ")]}")) or code.endswith(("+", "*", "/", "\\", "<-"))


def from_spreadsheet(formula: str) -> str:
    if ";" in formula:
        formula = formula.replace(",", ".").replace(";", ",")
    return formula.replace("$", "").replace("^", "**").replace(":", "@")


def from_r(source: str) -> str:
    code = _TOKEN.sub(lambda token: "" if token[0][0] == "#" else _SPELLINGS.get(token[0], token[0]), source[:_WIDEST])
    code = re.sub(r"\b([A-Za-z]\w*)\.(?=[A-Za-z]\w*\s*=[^=])", r"\1_", code)
    code = re.sub(r"^\s*\((\w+) *=(?!=)(.*)\)\s*$", r"\1 =\2; \1", code)  # an assignment in brackets also prints
    if function := _FUNCTION.fullmatch(code):
        *steps, last = _commands(function[3]) or [""]
        body = [*steps, "return " + last.removeprefix("return")]
        return f"def {function[1].replace('.', '_')}({function[2]}):" + "".join(f"\n {line}" for line in body)
    return _command(code) if len(source) <= _WIDEST else "?"


def _commands(block: str) -> list[str]:
    commands = [""]
    for line in filter(str.strip, re.split(r"[\n;]", block)):
        commands[-1] += "\n" + line
        commands += [] if is_unfinished(commands[-1]) else [""]
    return [_command(command) for command in commands if command]


def _command(code: str) -> str:
    code = re.sub(r"(?:function|\\) ?\(([^()]*)\)", r"lambda \1:", code)
    return " ".join(code.replace("{", "(").replace("}", ")").split())


def parsed(source: str) -> ast.Module | None:
    if len(source) > _WIDEST:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
