"""Python's standard values, to and from the parts that the grader's `value/data.rs` lists for each."""

from sys import modules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# For each name that a step may use with no import, its module.
HOMES = {
    "Fraction": "fractions",
    "Decimal": "decimal",
    "date": "datetime",
    "datetime": "datetime",
    "timedelta": "datetime",
    "deque": "collections",
    "array": "numpy",
    "Series": "pandas",
    "DataFrame": "pandas",
}


class Entries(list["tuple[object, object]"]):
    """To be sent as a dict, though two of its keys may be the same."""


def make(name: str, parts: "list[Any]", home: "Callable[[str], Any]") -> object:
    """`home` imports a module."""
    if name == "complex":
        return complex(*parts)
    module = home(HOMES[name])
    if name == "datetime" and parts[-1] is not None:
        parts[-1] = module.timezone(module.timedelta(seconds=parts[-1]))
    return getattr(module, name)(*parts)


def is_instance(value: object, module: str, *names: str) -> bool:
    """Imports nothing: a value of a module's type can exist only if that has been imported."""
    kinds = (getattr(modules.get(module), name, None) for name in names)
    return any(isinstance(kind, type) and issubclass(type(value), kind) for kind in kinds)


def as_scalar(value: "Any") -> object:
    """Python's own counterpart of a numpy scalar or of a missing value in a table. Anything else is as it was."""
    if is_instance(value, "numpy", "ndarray") and value.ndim == 0:
        value = value[()]
    if is_instance(value, "numpy", "floating"):
        # Widening it would give 0.10000000149 for a narrow 0.1.
        return float(str(value))
    if is_instance(value, "numpy", "datetime64", "timedelta64") and "ns" in value.dtype.str:
        value = value.astype(value.dtype.str.replace("ns", "us"))
    if is_instance(value, "numpy", "generic"):
        return value.item()
    pandas = modules.get("pandas")
    if value is getattr(pandas, "NA", None) or value is getattr(pandas, "NaT", None):
        return float("nan")
    return value


def size_of(value: "Any") -> int:
    """The cells of an array or a table, which are better counted before they are copied."""
    is_table = is_instance(value, "numpy", "ndarray") or is_instance(value, "pandas", "Series", "DataFrame", "Index")
    return int(value.size) if is_table else 0


def parts_of(value: "Any") -> "list[object] | None":
    """Its name, and then its parts."""
    if issubclass(type(value), complex):
        return ["complex", value.real, value.imag]
    if is_instance(value, "fractions", "Fraction"):
        return ["Fraction", value.numerator, value.denominator]
    if is_instance(value, "decimal", "Decimal"):
        return ["Decimal", modules["decimal"].Decimal.__str__(value)]
    if is_instance(value, "datetime", "datetime"):
        offset = value.utcoffset()
        time = [value.hour, value.minute, value.second, value.microsecond]
        ahead = None if offset is None else int(offset.total_seconds())
        return ["datetime", value.year, value.month, value.day, *time, ahead]
    if is_instance(value, "datetime", "date"):
        return ["date", value.year, value.month, value.day]
    if is_instance(value, "datetime", "timedelta"):
        return ["timedelta", value.days, value.seconds, value.microseconds]
    if is_instance(value, "collections", "deque"):
        return ["deque", list(modules["collections"].deque.__iter__(value))]
    if is_instance(value, "numpy", "ndarray") or is_instance(value, "pandas", "Index"):
        return ["array", cells_of(value)]
    if is_instance(value, "pandas", "Series"):
        return ["Series", cells_of(value), value.index.tolist()]
    if is_instance(value, "pandas", "DataFrame"):
        return ["DataFrame", Entries((name, cells_of(column)) for name, column in value.items()), value.index.tolist()]
    return None


def cells_of(array: "Any") -> object:
    if str(array.dtype) in ("float16", "float32"):
        return array.astype(str).astype(float).tolist()
    if is_instance(array, "numpy", "ndarray") and array.dtype.kind in "mM" and "ns" in array.dtype.str:
        return array.astype(array.dtype.str.replace("ns", "us")).tolist()
    return array.tolist()
