"""Tells the grader which interpreter this really is, and what it needs to read."""

import glob
import importlib.util
import json
import os
import platform
import sys
import sysconfig

version = platform.python_version()
if platform.python_implementation() != "CPython" or tuple(map(int, version.split(".")[:2])) < (3, 10):
    sys.exit("it is " + platform.python_implementation() + " " + version)
if sys.platform == "linux" and importlib.util.find_spec("_ctypes") is None:
    sys.exit("it was built without ctypes, which the sandbox needs")

folders = {
    os.path.join(sys.base_prefix, "lib"),
    os.path.join(sys.base_prefix, "share/zoneinfo"),
    os.path.dirname(os.__file__),
}
folders.update(
    folder for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":") if "lib" in os.path.basename(folder)
)
program = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
if os.path.commonpath([program, os.path.realpath(sys.base_prefix)]) != os.path.realpath(sys.base_prefix):
    # A virtualenv made of copies.
    program = os.path.join(sys.base_prefix, "bin", "python" + sysconfig.get_python_version())
native_modules = glob.glob(os.path.join(glob.escape(os.path.dirname(os.__file__)), "lib-dynload", "*.so"))
version += getattr(sys, "abiflags", "")
print(
    json.dumps({"program": program, "version": version, "readable": sorted(folders), "native_modules": native_modules})
)
