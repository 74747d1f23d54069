"""Source into code, without the millisecond that the first call of `compile` spends on making AST classes."""

import _imp
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

is_warm = False


class Compiled(BaseException):
    """Carries a module's code out of `exec`, before any of it has run."""


def warm_up() -> None:
    """A fork server pays the cost once, for all of its forks."""
    global is_warm
    compile("", "", "exec")
    is_warm = True


def compile_module(source: bytes, path: str) -> "CodeType":
    namespace: dict[str, object] = {}

    def stop(frame: "FrameType", event: str, argument: object) -> None:
        if frame.f_globals is namespace:
            raise Compiled(frame.f_code)

    # The submission may be using a profiler of its own.
    if not is_warm and sys.getprofile() is None:
        try:
            sys.setprofile(stop)
            exec(source, namespace)
        except Compiled as compiled:
            code: CodeType = compiled.args[0]
            _imp._fix_co_filename(code, path)  # type: ignore[attr-defined]
            return code
        except Exception:
            # `compile` raises it again, with the file's name.
            pass
        finally:
            sys.setprofile(None)
    return compile(source, path, "exec", dont_inherit=True)


def with_inner_code(code: "CodeType") -> "list[CodeType]":
    """With that of its functions and classes, at any depth."""
    codes = [code]
    for outer in codes:
        codes += [inner for inner in outer.co_consts if isinstance(inner, type(code))]
    return codes
