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
NAN = float("nan")


class Entries(list["tuple[object, object]"]):
    """To be sent as a dict, though two of its keys may be the same."""


def make(name: str, parts: "list[Any]", home: "Callable[[str], Any]") -> object:
    """`home` imports a module."""
    if name == "complex":
        return complex(*parts)
    module = home(HOMES[name])
    if name == "datetime" and parts[-1] is not None:
        parts[-1] = module.timezone(module.timedelta(seconds=parts[-1]))
    if name in ("Series", "DataFrame") and parts[-1] is not None:
        # Only so do tuples make a `MultiIndex`.
        parts[-1] = module.Index(parts[-1])
    return getattr(module, name)(*parts)


def is_instance(value: object, module: str, *names: str) -> bool:
    """Imports nothing: a value of a module's type can exist only if that has been imported."""
    kinds = (getattr(modules.get(module), name, None) for name in names)
    return any(isinstance(kind, type) and issubclass(type(value), kind) for kind in kinds)


def as_scalar(value: "Any") -> object:
    """Python's own counterpart of one of numpy's or pandas's scalars. Anything else is as it was."""
    if is_instance(value, "numpy", "ndarray") and value.ndim == 0:
        value = value[()]
    if is_instance(value, "numpy", "floating"):
        # Widening it would give 0.10000000149 for a narrow 0.1.
        return float(str(value))
    if is_instance(value, "numpy", "datetime64", "timedelta64"):
        return missing_as_nan(in_microseconds(value).item())
    if is_instance(value, "numpy", "generic"):
        return value.item()
    if is_instance(value, "numpy", "dtype") or is_instance(value, "pandas", "Interval", "Period"):
        return str(value)
    if is_instance(value, "pandas.api.extensions", "ExtensionDtype"):
        return str(value)
    pandas = modules.get("pandas")
    if value is getattr(pandas, "NA", None) or value is getattr(pandas, "NaT", None):
        return NAN
    return value


def in_microseconds(times: "Any") -> "Any":
    """numpy would give nanoseconds as bare integers."""
    return times.astype(times.dtype.str.replace("ns", "us"))


def missing_as_nan(cells: object) -> object:
    if type(cells) is list:
        return [missing_as_nan(cell) for cell in cells]
    return NAN if cells is None else cells


def is_array(value: object) -> bool:
    """pandas has arrays of its own, for labels and for what `unique` gives."""
    is_of_pandas = is_instance(value, "pandas", "Index") or is_instance(
        value, "pandas.api.extensions", "ExtensionArray"
    )
    return is_of_pandas or is_instance(value, "numpy", "ndarray")


def size_of(value: "Any") -> int:
    """The cells of an array or a table, which are better counted before they are copied."""
    is_table = is_array(value) or is_instance(value, "pandas", "Series", "DataFrame")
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
    if is_array(value):
        return ["array", cells_of(value)]
    if is_instance(value, "pandas", "Series"):
        return ["Series", cells_of(value), cells_of(value.index)]
    if is_instance(value, "pandas", "DataFrame"):
        columns = Entries((name, cells_of(column)) for name, column in value.items())
        return ["DataFrame", columns, cells_of(value.index)]
    return None


def cells_of(array: "Any") -> object:
    """Which mark a missing cell gets depends on the dtype and on the version of pandas, so all are sent as one."""
    if str(array.dtype) in ("float16", "float32"):
        return modules["numpy"].asarray(array).astype(str).astype(float).tolist()
    if not is_instance(array, "numpy", "ndarray"):
        return [NAN if cell is None else cell for cell in array.tolist()]
    if array.dtype.kind in "mM":
        return missing_as_nan(in_microseconds(array).tolist())
    return array.tolist()
