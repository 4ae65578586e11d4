"""A code quality gate that reports only what a change made worse."""

from ripwire_py.api import ack, check
from ripwire_py.errors import RipwireError
from ripwire_py.version import __version__

__all__ = ["RipwireError", "__version__", "ack", "check"]
