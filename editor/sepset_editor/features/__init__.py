"""The features, a folder each. They are imported, and their style sheets laid, in this order."""

from importlib import import_module

FEATURES = (
    "shell",
    "outline",
    "drawing",
    "tables",
    "templates",
    "help",
    "notes",
    "debugger",
    "beliefs",
    "network",
    "message_log",
    "plots",
    "documents",
    "exports",
    "derivation",
    "why",
    "exercises",
    "handouts",
    "links",
    "marking",
    "cases",
    "factorisation",
    "examples",
    "generators",
    "problems",
    "building",
    "reshaping",
    "triangulation",
    "compare",
    "independence",
    "questions",
    "results",
    "merging",
    "lectures",
)


def load_features() -> None:
    """Importing one enters its commands, painters and fragments."""
    for feature in FEATURES:
        import_module(f"{__name__}.{feature}")
