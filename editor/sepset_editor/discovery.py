"""Commands, painters and views enter themselves into tables when their modules are imported."""

import pkgutil
from importlib import import_module


def import_all(package: str) -> None:
    for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
        import_module(module.name)
