"""The syntax tree of a command, translated into notation. Vectors, loops and functions are written out in full."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from exactbeta.checker import vocabulary
from exactbeta.checker.programs.vectors import (
    OPERATIONS,
    TRANSPARENT,
    Frozen,
    Function,
    Item,
    Names,
    Untranslated,
    Vectors,
)
from exactbeta.checker.statements.to_notation import identifier
from exactbeta.notation import numerals
from exactbeta.notation.tree import (
    Call,
    Chain,
    Expr,
    Neg,
    Sym,
    call,
    expr,
    integral,
)

_SHORT = 4  # elements of a vector that are looked at one by one, as the shapes of a few arms
_OF_FORM = {"limit_denominator", "round", "tolist", "item", "n", "doit", "expand"}  # methods that keep the value
_FAMILIES = {"beta", "binom", "betabinom"}
_SILENT = {"library", "require", "options", "seed", "symbols", "Symbol"}
_PRINTERS = {"print", "cat", "display", "sprintf", "paste", "paste0"}


def symbol(name: str) -> Sym:
    stem, _, sub = name.strip("_").partition("_")
    return Sym(*identifier(stem or "x", "".join(filter(str.isalnum, sub))).split("|"))


class Program(Vectors):
    def __init__(self, first_index: int) -> None:
        super().__init__()
        self.first_index = first_index
        self.names: Names = {}
        self._printed: list[Expr] = []
        self._imported: dict[str, str] = {}
        self._random = {"rbeta", "rbinom", "runif", "rvs", "random", "betarnd"}

    def is_simulation(self, command: ast.stmt) -> bool:
        """Whether it draws at random, or uses what was drawn. What it defines is then random too."""
        nodes = [node for node in ast.walk(command) if isinstance(node, ast.Name | ast.Attribute)]
        names = {node.id if isinstance(node, ast.Name) else node.attr for node in nodes}
        if not names & self._random:
            return False
        self._random |= {_name_of(node) for node in nodes if isinstance(node.ctx, ast.Store)}
        return True

    def follow(self, command: ast.stmt) -> Iterator[tuple[Expr | None, Expr]]:
        """Each name that a command defines, with its meaning; and under no name, each value that it shows."""
        if isinstance(command, ast.Expr):
            yield from ((None, tree) for tree in self._shown(command.value, self.names))
            return
        if isinstance(command, ast.ImportFrom):
            self._imported |= {x.asname or x.name: f"{command.module}.{x.name}" for x in command.names}
        inner = dict(self.names)
        self._printed = []
        self._execute([command], inner)
        yield from ((None, tree) for tree in self._printed)
        for name, item in inner.items():
            if item is self.names.get(name):
                continue
            if isinstance(item, Expr) and item != symbol(name):
                self._numbers[symbol(name)] = self._written_out(item)
                self.names[name] = symbol(name)
                yield symbol(name), item
            else:
                self.names[name] = item
                yield from ((None, graph) for graph in self._graph(item))
                if isinstance(item, list) and len(item) <= _SHORT:
                    yield from ((Sym(symbol(name).name, f"at{k}"), x) for k, x in enumerate(item, 1))

    def _graph(self, item: Item) -> list[Expr]:
        """A function of x, as a formula that can be compared with the densities and the integrands."""
        if not isinstance(item, Function) or item.parameters not in (["x"], ["t"], ["p"], ["theta"], ["y"]):
            return []
        try:
            return [self._scalar(self._applied(item, [Sym("x")], self.names))]
        except Untranslated:
            return []

    def _shown(self, node: ast.expr, names: Names) -> list[Expr]:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return []
        if isinstance(node, ast.JoinedStr):
            return [
                x
                for part in node.values
                if isinstance(part, ast.FormattedValue)
                for x in self._shown(part.value, names)
            ]
        if isinstance(node, ast.Call) and _name_of(node.func).rpartition(".")[2] in _PRINTERS | _SILENT:
            return (
                [x for part in node.args for x in self._shown(part, names)] if _name_of(node.func) in _PRINTERS else []
            )
        return self._vector(self._item(node, names))

    def _execute(self, body: Sequence[ast.stmt], names: Names) -> Item | None:
        for command in body:
            match command:
                case ast.Return(ast.expr() as value):
                    return self._item(value, names)
                case ast.Assign([target], value):
                    self._assign(target, value, names)
                case ast.AugAssign(ast.Name(name) as target, operator, value):
                    names[name] = self._item(ast.BinOp(target, operator, value), names)
                case ast.FunctionDef(name, arguments, inner):
                    names[name] = Function([argument.arg for argument in arguments.args], inner)
                case ast.For(ast.Name(name), values, inner):
                    for item in self._vector(self._item(values, names)):
                        names[name] = item
                        self._execute(inner, names)
                case ast.Expr(ast.Call(ast.Name(name)) as shown) if name in _PRINTERS:
                    self._printed += self._shown(shown, names)
                case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()):
                    pass
                case _:
                    raise Untranslated
        return None

    def _assign(self, target: ast.expr, value: ast.expr, names: Names) -> None:
        if isinstance(value, ast.Call) and _name_of(value.func).rpartition(".")[2] in _SILENT:
            return
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            names |= {_name_of(part): self._item(x, names) for part, x in zip(target.elts, value.elts)}
            return
        item = self._item(value, names)
        if isinstance(target, ast.Tuple):  # for quad's value and error, there is only the value
            names |= {_name_of(part): x for part, x in zip(target.elts, self._vector(item))}
        else:
            names[_name_of(target).replace(".", "_")] = item

    def _item(self, node: ast.expr, names: Names) -> Item:
        self._spend(1)
        match node:
            case ast.Constant(bool(value)):
                return Sym(str(value))
            case ast.Constant(int(value) | float(value)) if abs(value) < 1e300:
                return expr(value) if isinstance(value, int) else numerals.decimal(Decimal(repr(value)))
            case ast.Name() | ast.Attribute():
                return self._named(node, names)
            case ast.UnaryOp(ast.USub(), operand):
                return self._each(Neg, [self._item(operand, names)])
            case ast.BinOp(left, ast.MatMult(), right):
                return self._cells(left, right, names) or self._range(self._item(left, names), self._item(right, names))
            case ast.BinOp(left, operator, right) if type(operator) in OPERATIONS:
                return self._each(OPERATIONS[type(operator)], [self._item(left, names), self._item(right, names)])
            case ast.Lambda(arguments, body):
                return Function([argument.arg for argument in arguments.args], [ast.Return(body)])
            case ast.Tuple(parts) | ast.List(parts):
                return [x for part in parts for x in self._vector(self._item(part, names))]
            case ast.ListComp(body, [loop]) | ast.GeneratorExp(body, [loop]) if not loop.ifs:
                values = self._vector(self._item(loop.iter, names))
                return [self._scalar(self._item(body, names | {_name_of(loop.target): x})) for x in values]
            case ast.Subscript(value, index):
                place = max(0, self._whole(self._item(index, names)) - self.first_index)
                return self._vector(self._vector(self._item(value, names))[place : place + 1])[0]
            case ast.Call():
                return self._call(node, names)
        raise Untranslated

    def _named(self, node: ast.Name | ast.Attribute, names: Names) -> Item:
        if isinstance(node, ast.Attribute) and node.attr == "value":
            return self._item(node.value, names)
        name = _name_of(node).replace(".", "_")
        return Sym("π") if name.rpartition("_")[2] == "pi" else names.get(name, symbol(name))

    def _cells(self, first: ast.expr, last: ast.expr, names: Names) -> list[Expr]:
        """A spreadsheet's B2:B4 or B2:D2."""
        span = re.fullmatch(r"([A-Z])(\d\d?) ([A-Z])(\d\d?)", f"{_name_of(first)} {_name_of(last)}")
        if not span:
            return []
        columns, rows = range(ord(span[1]), ord(span[3]) + 1), range(int(span[2]), int(span[4]) + 1)
        return [self._scalar(self._item(ast.Name(f"{chr(column)}{row}"), names)) for column in columns for row in rows]

    def _call(self, node: ast.Call, names: Names) -> Item:
        first, dot, rest = _name_of(node.func).partition(".")
        full = self._imported.get(first, first) + dot + rest
        *owners, name = full.split(".")
        items = [self._item(argument, names) for argument in node.args]
        options = {str(option.arg): self._item(option.value, names) for option in node.keywords}
        if full.endswith("beta.interval") and len(items) == 3:  # SciPy's
            level, *shapes = map(self._scalar, items)
            return [call("qbeta", p / 2, *shapes) for p in (1 - level, 1 + level)]
        if isinstance(function := names.get(_name_of(node.func).replace(".", "_")), Function):
            return self._applied(function, items, names | options)
        if isinstance(node.func, ast.Attribute) and (not first or first in names):
            return self._method(self._item(node.func.value, names), name, items)
        if name in _FAMILIES and owners[-1:] == ["stats"]:
            return Frozen(name, tuple(map(self._scalar, [*items, *options.values()])))
        if (structure := self._structure(name, items, options, names)) is not None:
            return structure
        known = vocabulary.function_named(full)
        if known is None or known in ("E", "Var", "sd"):  # otherwise these are of a sample
            raise Untranslated
        known = "B" if known == "Beta" else known
        keywords = tuple(Chain((Sym(key.replace("_", "")), self._scalar(x)), ("=",)) for key, x in options.items())
        return self._each(lambda *args: Call(known, (*args, *keywords)), items)

    def _method(self, owner: Item, name: str, items: list[Item]) -> Item:
        if isinstance(owner, Frozen) and (known := vocabulary.function_named(owner.family + name)):
            return self._each(lambda *args: Call(known, (*args, *owner.parameters)), items)
        if name in TRANSPARENT or name in _OF_FORM:
            return owner
        raise Untranslated

    def _structure(self, name: str, items: list[Item], options: Names, names: Names) -> Item | None:
        """The functions that take a function."""
        match name.lower(), [*items, *options.values()]:
            case "sapply", [values, Function() as function]:
                return [self._scalar(self._applied(function, [x], names)) for x in self._vector(values)]
            case "integrate" | "quad" | "quadgk" | "integral", [Function() as function, *ends]:
                low, high = self._ends(ends)
                variable = Sym(function.parameters[0] if function.parameters else "x")
                return integral(variable, self._scalar(self._applied(function, [variable], names)), low, high)
            case "integrate", [Expr() as body, Sym() as variable]:
                return integral(variable, self._written_out(body), 0, variable)
            case "integrate" | "nintegrate", [Expr() as body, [Sym() as variable, low, high]]:
                return integral(variable, self._written_out(body), low, high)
        return self._of_vectors(name, items, options)

    def _applied(self, function: Function, items: list[Item], names: Names) -> Item:
        value = self._execute(function.body, names | dict(zip(function.parameters, items)))
        if value is None:
            raise Untranslated
        return value


def _name_of(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_name_of(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""
