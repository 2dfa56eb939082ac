"""Models to and from other libraries. Each is imported only when it is asked for."""

from sepset.libraries.networkx import to_networkx
from sepset.libraries.pgmpy import from_pgmpy, to_pgmpy
from sepset.libraries.pyagrum import from_pyagrum, to_pyagrum

__all__ = ["from_pgmpy", "from_pyagrum", "to_networkx", "to_pgmpy", "to_pyagrum"]
