"""Loads a submission, calls it, and encodes what came back. It never sees an expected value.

Imports are most of what starting Python costs, so the modules that every run needs use the C
modules under the standard library's, and the others are imported only by the task that needs them.
"""
