"""A problem sheet and its solutions."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property, partial

from exactbeta import limits
from exactbeta.classroom.problems import default_wording
from exactbeta.classroom.problems import topics as built_in
from exactbeta.classroom.problems.problem import Problem, counted_marks
from exactbeta.classroom.problems.problem_file import read_problems
from exactbeta.classroom.problems.topics import DIFFICULTIES, TOPICS
from exactbeta.classroom.sheets import codes
from exactbeta.classroom.stored_tables import at
from exactbeta.classroom.teacher_text import wording
from exactbeta.document import formats
from exactbeta.document.blocks import Blank, Block, Document, Section, say
from exactbeta.document.display import Displayable
from exactbeta.errors import InputError, LimitError, UsageError, quoted
from exactbeta.explainer.booklet import Booklet
from exactbeta.model.results.groups import PerArm
from exactbeta.reading.files.text import decode, read_bytes
from exactbeta.reading.values import inputs
from exactbeta.version import __version__

TITLE = "Comparing Beta posteriors"
_INSTRUCTIONS = "Show your working, and give exact answers where you can."


class Worksheet(Displayable):
    """A sheet of your own problems, from a list of results, or a mapping from each story to its result or results.

    `Worksheet.from_file` reads problems whose values vary, and `Worksheet.generate` chooses problems for you.

    >>> from exactbeta import Beta, P, Worksheet
    >>> sheet = Worksheet([P(Beta(3, 2) > Beta(2, 3)), Beta(5, 3).mean()], title="Week 4")
    >>> print(sheet.problems[1].question)
    Let θ ~ Beta(5, 3).
    <BLANKLINE>
    Find the posterior mean of θ. [1 mark]
    """

    def __init__(self, problems: Iterable[object], title: str = TITLE) -> None:
        if not isinstance(problems, Iterable) or isinstance(problems, str) or not isinstance(title, str):
            raise UsageError("give a list of results, and a title that is text")
        self.title = title
        self.problems = tuple(problem.numbered(number) for number, problem in enumerate(_problems(problems), 1))
        if not self.problems:
            raise InputError("a worksheet needs at least one problem")
        if len(self.problems) > limits.PROBLEMS:
            raise LimitError(f"a worksheet is limited to {limits.PROBLEMS} problems; make two")
        has_form = any(part.options.form for problem in self.problems for part in problem.parts)
        self.instructions: tuple[Block, ...] = (say("Show your working." if has_form else _INSTRUCTIONS),)
        self.seed: int | None = None
        self.variant = 1
        self._first_variant: Callable[[], Iterable[Problem]] | None = None

    @classmethod
    def generate(
        cls,
        count: int = 6,
        seed: int | None = None,
        variant: int = 1,
        topics: str | Sequence[str] | None = None,
        difficulty: str = "medium",
        title: str = TITLE,
    ) -> Worksheet:
        """Vetted problems, easier topics first. A seed and a variant always give the same sheet.

        With no seed, a secret one is drawn. It is the sheet's `seed`: pass it on to make the other variants.

        >>> sheet = Worksheet.generate(count=2, seed=1, topics=["finite-sum", "ties"], difficulty="easy")
        >>> [problem.topic for problem in sheet.problems]
        ['finite-sum', 'ties']
        """
        count = inputs.integer(count, "count", 1, limits.PROBLEMS)
        seed, variant = _checked(seed, variant)
        inputs.choice(difficulty, "difficulty", DIFFICULTIES)
        named = list(TOPICS) if topics is None else [topics] if isinstance(topics, str) else topics
        if not isinstance(named, Iterable) or not (named := list(named)):
            raise InputError(f"topics must name at least one of {', '.join(TOPICS)}, but it is {quoted(topics)}")
        chosen = list(dict.fromkeys(inputs.choice(topic, "a topic", TOPICS) for topic in named))
        sheet = cls(built_in.problems(count, seed, variant, chosen, difficulty), title)
        sheet.seed, sheet.variant = seed, variant
        sheet._first_variant = partial(built_in.problems, count, seed, 1, chosen, difficulty)
        return sheet

    @classmethod
    def from_file(cls, path: str | os.PathLike[str], seed: int | None = None, variant: int = 1) -> Worksheet:
        """One variant of the problems in a TOML file, or the sheet of a file with one QUESTION a line."""
        most = 4 * limits.PROBLEM_FILE_BYTES + 4  # no character, nor byte-order mark, takes more than four bytes
        return cls.from_text(decode(read_bytes(path, most), os.fspath(path)), seed, variant)

    @classmethod
    def from_text(cls, text: str, seed: int | None = None, variant: int = 1) -> Worksheet:
        """A sheet from the text of a problem file. The options are those of `from_file`.

        >>> sheet = Worksheet.from_text('''[[problem]]
        ... text = "A coin shows heads in {s} of 10 tosses. Find the posterior mean, from a uniform prior."
        ... vary = { s = "6..9" }
        ... rates = { coin = "{s} of 10" }
        ... ask = "mean(coin)"''' + "\\n")
        >>> 0.5 < sheet.problems[0].answer < 0.9
        True
        """
        if not isinstance(text, str):
            raise UsageError(f"give the text of a file of problems, not {quoted(text)}")
        seed, variant = _checked(seed, variant)
        file = read_problems(text)
        sheet = cls(file.problems(seed, variant), file.title or TITLE)
        with at("instructions"):
            sheet.instructions = wording.blocks(file.instructions) or sheet.instructions
        if not file.by_lines:
            sheet.seed, sheet.variant = seed, variant
            sheet._first_variant = partial(file.problems, seed, 1)
        return sheet

    @cached_property
    def code(self) -> str:
        """The sheet's code, such as "KQTW-7": letters that all the variants of this set of sheets share, and then the
        variant.
        """
        first = self._first_variant() if self._first_variant and self.variant > 1 else self.problems
        return f"{codes.letters(self.seed, first)}-{self.variant}"

    @property
    def marks(self) -> Decimal:
        return sum((problem.marks for problem in self.problems), Decimal(0))

    def document(self, solutions: bool = False, space: bool = False) -> Document:
        name = f"Code {self.code}" if self.seed is None else f"Variant {self.variant}, code {self.code}"
        origin = f"{name}, seed {self.seed}" if solutions and self.seed is not None else name
        made = f"Made with exactbeta {__version__}."
        blocks: list[Block] = [say("{}", f"Total: {counted_marks(self.marks)}. {origin}. {made}")]
        if not solutions:
            blocks += [Blank("Name:"), *self.instructions]
        booklet = Booklet() if solutions else None
        for number, problem in enumerate(self.problems, 1):
            blocks.append(Section(f"Problem {number}", tuple(problem.blocks(booklet, space))))
        ending = ": solutions" if solutions else ""
        return Document((self.title + ending,), tuple(blocks), name + ending, dense=solutions)

    def render(self, format: str = "text", solutions: bool = False, space: bool = False) -> str:
        """The student's sheet, or with `solutions=True` the worked solutions, as a fragment in that format.

        `space=True` leaves room to work under each part.
        """
        return formats.render(self.document(solutions, space), format)

    def save(self, path: str | os.PathLike[str], solutions: bool = False, space: bool = False) -> None:
        """Write the student's sheet, or the solutions, in the format of the suffix."""
        formats.save(self.document(solutions, space), path)


def _checked(seed: int | None, variant: int) -> tuple[int, int]:
    if seed is None:
        seed = codes.secret_seed()
    return inputs.integer(seed, "seed", 0, 2**64), inputs.integer(variant, "variant", 1, limits.VARIANTS)


def _problems(given: Iterable[object]) -> Iterator[Problem]:
    if isinstance(given, Mapping) and not isinstance(given, PerArm):
        for number, (story, subjects) in enumerate(given.items(), 1):
            with at(f"problem {number}"):
                problem = subjects if isinstance(subjects, Problem) else default_wording.told(story, subjects)
            yield problem
        return
    for item in [given] if isinstance(given, PerArm) else given:
        yield from [item] if isinstance(item, Problem) else default_wording.problems_of(item)
