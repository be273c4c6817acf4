"""Lines of R, Python or a spreadsheet, and their output. Commands are parsed and translated; they are never run."""

from __future__ import annotations

import ast
import re
from collections import deque
from collections.abc import Sequence

from exactbeta.checker.markup.lines import Line
from exactbeta.checker.programs import dialects
from exactbeta.checker.programs.translation import Program
from exactbeta.checker.programs.vectors import Untranslated
from exactbeta.checker.statements.statement import PRINTS, Member, Statement, member
from exactbeta.notation import parser
from exactbeta.notation.builder import ParseError
from exactbeta.notation.tree import Expr, free_symbols

_PROMPT = re.compile(r"\s*(?:>>>?|\.\.\.:?|In ?\[\d*\]:|R?>|julia>)(?: |$)")
_PROGRAM = re.compile(
    r"^\s*(?:>>|julia>|In ?\[\d|import \w|from [\w.]+ import|def \w+\(|print\(|\[1\] )"
    r"|^\s*> (?:[\w.]+ ?[(=]|[\d(].*[a-z]\()|\w ?<- ?[\w(]|function ?\(\w"
)
_FORMULA = re.compile(
    r"\s*(?:(?:[Cc]ell )?(?P<cell>[A-Z]\d{1,3})(?: \([^()=]*\))?\s*:?\s*|(?P<label>[^=]{0,40}[:\t,|]\s*))?="
    r"(?P<formula>.+)"
)
_SPREADSHEET = re.compile(r"^[^=]*=.*\b(?:[A-ZÄА-Я]{3,}(?:\.[A-ZА-Я]+)*)\(|^\s*[A-Z]\d{1,3}(?: \(.*\))?\s*[:\t]\s*=")
_RESULT = re.compile(r"\s*(?:-+>|=+>?|[→⇒≈|]|\t| {2,}|,(?=[-\d.]+\s*$)|\b(?:gives|returns|shows|is)\b)\s*")
_OUTPUT_MARKS = re.compile(
    r"^\s*(?:#+>?\s*)?(?:\[\d+\]|Out ?\[\d*\][:=]|(?i:output|result|ans|prints)\s*[:=]?|[=≈→]|-+>)?"
    r"|(?:np\.float64|mpf|array)(?=\()|with absolute error.*"
)
_NUMBER = r"-?(?:\d+/\d+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?%?)"
_ROWS = 60  # of a pasted sheet
_LONGEST = 30  # lines of one command, such as a function's definition


class Console:
    """Takes the lines of a page that are commands or output, and gathers their statements."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.is_program = any(_PROGRAM.search(line.typed) for line in lines)
        self.is_sheet = any(_SPREADSHEET.search(line.typed) and "\\" not in line.typed for line in lines)
        self.is_r = not any(
            re.search(r">>>|In ?\[|\bimport |\bdef |\blambda |\bfor \w+ in |\brange\(", line.typed) for line in lines
        )
        self.has_prompts = any(_PROMPT.match(line.typed) for line in lines)
        self.program = Program(first_index=int(self.is_r))
        self.statements: list[Statement] = []
        self._simulated = False
        self._unpaired = False
        self._lost: set[str] = set()
        """Names that were last set by a command that could not be read."""
        self._waiting: deque[int] = deque()
        """Statements that still expect their output."""

    def take(self, start: int) -> int:
        """How many lines from here on belong to the console."""
        line = self.lines[start]
        if not (self.is_program or self.is_sheet) or not line.typed.strip():
            return 0
        if self._output(line.typed, line.number) or (self.is_sheet and self._formula(line)):
            return 1
        return self._command(start) if self.is_program else 0

    def _command(self, start: int) -> int:
        first = self.lines[start]
        prompted = _PROMPT.match(first.typed) is not None
        if self.has_prompts and not prompted and not re.search(r"=|<-|\w\(|^\s*(?:import|from|for|def) ", first.typed):
            return 0
        code: list[str] = []
        for end in range(start, min(start + _LONGEST, len(self.lines))):
            code.append(_without_prompt(self.lines[end].typed, continued=end > start and self.is_r and prompted))
            following = _without_prompt(self.lines[end + 1].typed, False) if end + 1 < len(self.lines) else ""
            source = "\n".join(code)
            block = code[0].partition("#")[0].rstrip().endswith(":") and following.startswith((" ", "\t"))
            if not block and not dialects.is_unfinished(source):
                break
        module = dialects.parsed(self._in_python(source))
        if module is None or not (prompted or _is_code(module, source)):
            return 0
        if prompted:
            self._waiting.clear()
            self._simulated = self._unpaired = False
        self._run(module, first.number, source)
        if "#" in code[-1] and not self._output(code[-1].partition("#")[2], first.number + len(code) - 1, latest=True):
            return len(code) if module.body else 0
        return len(code)

    def _in_python(self, source: str) -> str:
        return dialects.from_r(source) if self.is_r else source.strip().replace("^", "**")

    def _formula(self, line: Line) -> bool:
        cells = re.split(r"(?: {2,}|\t|; )(?=[A-Z]\d{1,3} ?:)", line.typed.replace("`", "").strip())
        return all(self._cell(typed, line.number) for typed in cells)

    def _cell(self, typed: str, line: int) -> bool:
        if constant := re.fullmatch(rf"\s*([A-Z]\d{{1,3}})(?: \(.*\))?\s*[:=\t]\s*({_NUMBER})\s*(?:\(.*\))?\s*", typed):
            typed = f"{constant[1]} ={constant[2]}"
        match = _FORMULA.match(typed)
        if not match:
            return False
        formula, *result = _RESULT.split(match["formula"].strip(), maxsplit=1)
        formula = dialects.from_spreadsheet(formula)
        module = dialects.parsed(f"{match['cell']} = {formula}" if match["cell"] else formula)
        if module is None or (not match["cell"] and not re.search(r"[A-Z]\d|[A-Z]{3}\(|\*", formula)):
            return False
        self._waiting.clear()
        if line <= _ROWS:
            self._name_cells(formula, line)
        self._run(module, line, formula)
        if match["cell"] and self.statements:
            self._waiting.append(len(self.statements) - 1)
        for text in result:
            self._output(re.sub(r"(?<=\d),(?=\d)", ".", text).partition(" (")[0], line)
        return True

    def _name_cells(self, formula: str, line: int) -> None:
        """Cells that a formula uses, and that no line has named, are in the rows that were pasted above it."""
        rows = [
            re.split("\t" if "\t" in x.typed else r"\||,(?=\S)| {2,}", x.typed.strip("| "))
            for x in self.lines[: line - 1]
        ]
        rows = [row for row in rows if len(row) > 1]
        lettered = [i for i, row in enumerate(rows) if [cell.strip() for cell in row if cell.strip()][:2] == ["A", "B"]]
        rows = [row[1:] for row in rows[lettered[0] + 1 :]] if lettered else rows
        for number, row in enumerate(rows, 1):
            for column, cell in zip("ABCDEFGHIJ", row):
                name, values = f"{column}{number}", _values(cell.replace(",", "."))
                if len(values) == 1 and name not in self.program.names and column in formula:
                    self.program.names[name] = values[0]

    def _run(self, module: ast.Module, line: int, source: str) -> None:
        for command in module.body:
            if self.program.is_simulation(command):
                self._simulated = True
                continue
            try:
                if self._lost & _names(command, ast.Load):
                    raise Untranslated
                self._lost -= _names(command, ast.Store)
                for name, tree in self.program.follow(command):
                    self._record(name, tree, line + command.lineno - 1)
            except (Untranslated, RecursionError):
                unread = Member("=", (), line + command.lineno - 1, " ".join(source.split()))
                self.statements.append(Statement((unread,), code=True))
                self._lost |= _names(command, ast.Store)
                self._waiting.clear()  # it may print too, and then no output can be paired with its command
                self._unpaired = True

    def _record(self, name: Expr | None, tree: Expr, line: int) -> None:
        if name is None and "x" in {x.name for x in free_symbols(tree)} - self.program.names.keys():
            self.statements.append(Statement((member("", tree, line),), code=True))  # a function shows no number
        elif name is None:
            self._waiting.append(len(self.statements))
            self.statements.append(Statement((member("", tree, line),), code=True))
        else:
            self.statements.append(Statement((member("", name, line), member("=", tree, line)), code=True))

    def _output(self, text: str, line: int, latest: bool = False) -> bool:
        """Pair the numbers of a line with the commands that wait for them. `latest` is for a command's comment."""
        values = _values(text)
        if not values or not self._waiting or (self._unpaired and not latest and not self.is_sheet):
            return bool(values) and self._simulated  # an estimate is no equation, and no answer
        while latest and len(self._waiting) > len(values):
            self._waiting.popleft()
        for value in values[: len(self._waiting)]:
            i = self._waiting.popleft()
            self.statements[i] = Statement((*self.statements[i].members, member(PRINTS, value, line)), code=True)
        return True


def _names(command: ast.stmt, use: type) -> set[str]:
    return {node.id for node in ast.walk(command) if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _without_prompt(line: str, continued: bool) -> str:
    prompt = _PROMPT.match(line) or (re.match(r"\s*\+ ", line) if continued else None)
    return line[prompt.end() :] if prompt else line


def _is_code(module: ast.Module, source: str) -> bool:
    """Whether a line without a prompt is a command, and not mathematics or a word that happens to parse."""
    for command in module.body:
        if isinstance(command, ast.AnnAssign) or re.search(
            r"\b(?:P|Pr|E|B)[(\[]", re.sub(r"[\"'].*[\"']|#.*", "", source)
        ):
            return False
        if isinstance(command, ast.Assign) and (len(command.targets) > 1 or isinstance(command.targets[0], ast.Call)):
            return False
        if isinstance(command, ast.Expr) and isinstance(command.value, ast.Constant | ast.Compare):
            return False
    return bool(module.body)


def _values(text: str) -> list[Expr]:
    """The numbers of a line of output, if it holds nothing else."""
    text = re.sub(r"(?:Fraction|Rational)\((\d+), ?(\d+)\)", r"\1/\2", _OUTPUT_MARKS.sub("", text))
    parts = re.split(r"[\s,()\[\]'\"]+", re.sub(r"^\s*0,(?=\d)", "0.", text))
    parts = [part for part in parts if part]
    if not all(re.fullmatch(_NUMBER, part) for part in parts):
        return []
    try:
        return [parser.readings(part.removesuffix("."))[0].tree for part in parts]
    except ParseError:
        return []
