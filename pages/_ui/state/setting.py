"""A link parameter: its name, how its text is read, and its default."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

T = TypeVar("T")
U = TypeVar("U")
N = TypeVar("N", int, float)
# The texts of each setting that the user has chosen, by name. Only `choices.py` changes theirs.
Choices = Mapping[str, list[str]]
# What a parser raises for text that will not do.
UNFIT = (ValueError, LookupError, OverflowError, RecursionError)


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    """A page narrows a setting to its data with `among`, `between`, `only_if` or `usually`.

    Each of these still reads the text with the declared parser, so none can let more through.
    """

    name: str
    words: str  # what a sentence calls it
    parse: Callable[[str], Any]
    default: T  # None if it depends on the data
    options: Mapping[Any, str] | None = None  # with the words to show for them
    limits: tuple[Any, Any] | None = None
    is_list: bool = False  # its name is repeated in a link
    # It belongs to a data set, or a link can also set it for a later upload, or it is the tab's.
    scope: Literal["data set", "portable", "tab"] = "data set"
    outdates: str = ""  # the names of those that were made for it, and go when it changes
    is_missed: bool = False  # the user is told when another change drops it

    def value_in(self, made: Choices) -> T:
        """Return the chosen value, or the default. Text that does not fit raises one of UNFIT."""
        values: Any = [self.parse(text) for text in made.get(self.name, [])]
        if self.is_list:
            return values if self.name in made else self.default
        return values[-1] if values else self.default

    def read(self, made: Choices) -> T:
        """Return the chosen value, or the default if there is none that fits."""
        try:
            return self.value_in(made)
        except UNFIT:
            return self.default

    def usually(self, default: U) -> "Setting[U]":
        """Return this setting with another default."""
        return self._but(default=default)

    def only_if(self, fits: Callable[[Any], bool]) -> "Setting[T]":
        """Return this setting, refusing every value that does not fit."""

        def parse(text: str) -> Any:
            if not fits(value := self.parse(text)):
                raise ValueError(text)
            return value

        return self._but(parse=parse)

    def among(self, options: Iterable[U] | Mapping[U, str], default: Any = None) -> "Setting[U]":
        """Return this setting with only these options. The first is the default, if none is given.

        Options that come without words keep their declared ones, or are shown as they are.
        """
        declared = self.options or {}
        if not isinstance(options, Mapping):
            options = {each: declared.get(each, str(each)) for each in options}
        usual: Any = next(iter(options), None) if default is None else default
        return self.only_if(options.__contains__)._but(default=usual, options=options)

    def between(self, lowest: N, highest: N, default: Any = None) -> "Setting[N]":
        """Return this setting with narrower limits, and with another default if one is given."""
        usual: Any = self.default if default is None else default
        narrowed = self.only_if(lambda value: lowest <= value <= highest)
        return narrowed._but(default=usual, limits=(lowest, highest))

    def of(self, column: str) -> "Setting[T]":
        """Return the setting for one column, from a pattern such as `form.NAME`."""
        name, words = (text.replace("NAME", column) for text in (self.name, self.words))
        return self._but(name=name, words=words)

    def _but(self, **changes: Any) -> "Setting[Any]":
        """Do as `dataclasses.replace` does, but quickly, since a click does it many times."""
        changed = object.__new__(Setting)
        vars(changed).update(vars(self), **changes)
        return changed


def as_text(value: object) -> str:
    """Return a value as a link writes it."""
    if isinstance(value, bool):
        return "true" if value else "false"
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)
