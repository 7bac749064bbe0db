"""A link parameter: its name, how its text is read, and its default."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, TypeVar

T = TypeVar("T")
U = TypeVar("U")
N = TypeVar("N", int, float)
Choices = dict[str, list[str]]
# What a parser raises for text that will not do.
UNFIT = (ValueError, LookupError, OverflowError, RecursionError)


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    """A page narrows one to its data with `among`, `between`, `usually` or `read_by`."""

    name: str
    default: T
    parse: Callable[[str], Any] = str
    options: Mapping[Any, str] | None = None  # with the words to show for them
    limits: tuple[Any, Any] | None = None
    is_list: bool = False  # its name is repeated in a link
    # It belongs to a data set, or a link can also set it for a later upload, or it is the tab's.
    scope: Literal["data set", "portable", "tab"] = "data set"
    outdates: str = ""  # the names of those that were made for it, and go when it changes
    spoken: str = ""  # if the user is to be told when it is dropped, as what

    def value_in(self, made: Choices) -> T:
        """Raises one of UNFIT."""
        values: Any = [self.parse(text) for text in made.get(self.name, [])]
        if self.is_list:
            return values if self.name in made else self.default
        return values[-1] if values else self.default

    def read(self, made: Choices) -> T:
        try:
            return self.value_in(made)
        except UNFIT:
            return self.default

    def read_by(self, parse: Callable[[str], Any], default: U) -> "Setting[U]":
        narrowed: Setting[Any] = self
        return replace(narrowed, parse=parse, default=default)

    def usually(self, default: U) -> "Setting[U]":
        return self.read_by(self.parse, default)

    def among(self, options: Iterable[U] | Mapping[U, str], default: Any = None) -> "Setting[U]":
        """The first is the default, unless another is given."""
        words = options if isinstance(options, Mapping) else {each: str(each) for each in options}
        parse = {as_text(each): each for each in words}.__getitem__
        usual: Any = next(iter(words), None) if default is None else default
        return replace(self.read_by(parse, usual), options=words)

    def between(self, lowest: N, highest: N, default: Any = None) -> "Setting[N]":
        usual: Any = self.default if default is None else default
        return replace(self.read_by(within(lowest, highest), usual), limits=(lowest, highest))

    def of(self, column: str) -> "Setting[T]":
        """For one like `form.NAME`."""
        return replace(self, name=self.name.replace("NAME", column))


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


def boolean(text: str) -> bool:
    return ["false", "true", "0", "1", "off", "on"].index(text.lower()) % 2 == 1


def within(lowest: N, highest: N) -> Callable[[str], N]:
    """A parser for a number in this range, of the type of its ends."""

    def parse(text: str) -> N:
        value = type(lowest)(text)
        if not lowest <= value <= highest:
            raise ValueError(text)
        return value

    return parse
