"""Libraries that Sepset works with, but does not depend on."""

from importlib import import_module
from typing import Any

from sepset.errors import SepsetError


def imported(module: str, user: str) -> Any:
    """The module, for the function named `user`."""
    library = module.partition(".")[0]
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] != library:
            raise
        raise SepsetError(f"{user} needs {library}, which is not installed.") from None
