"""Modules and classes that the libraries import by name, but that the page never uses.

Each keeps its name and loses its body, so it costs next to nothing and fails plainly if it is used.
"""

import re

# For notebooks, servers, exports and HTML templates.
HOLLOW_MODULES = re.compile(
    r"""(bokeh/(application|embed|protocol|server)/(?!session\.py).*
    | bokeh/io/(?!__init__|doc|state).*
    | bokeh/util/(browser|compiler|token|tornado)
    | panel/io/(embed|mime_render|notebook|pages|profile|pyodide|resource_spec|save)
    | panel/(custom|links|models/(?!__init__).*|pane/(image|ipywidget|markup))
    )\.py""",
    re.VERBOSE,
)

# With their ancestors. The last are those that Bokeh makes for itself.
_USED_MODELS = """
    ColumnDataSource FixedTicker GlyphRenderer Grid LinearAxis MultiLine Patches Plot Range1d Rect
    Scatter Segment Span Text
    AllIndices AllLabels BasicTicker BasicTickFormatter CDSView DataRange1d LinearScale
    Notifications Selection Title Tool Toolbar UnionRenderers
"""
USED_MODELS = _USED_MODELS.split()

UNUSED_IN_PANEL = {
    "panel/layout/base.py": "Column NamedListLike NamedListPanel WidgetBox",
    "panel/pane/base.py": "ModelPane ReplacementPane",
    "panel/pane/plot.py": "Folium Matplotlib RGGPlot YT",
    "panel/reactive.py": "ReactiveCustomBase ReactiveData ReactiveHTML SyncableData",
}

_HOLLOW_MODULE = b"""
def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    from _hollow import Hollow
    return type(name, (Hollow,), {"__module__": __name__})
"""
_HOLLOW = b"""
def refuse(self, *args, **options):
    raise NotImplementedError(f"The page's hollowing.py leaves out {type(self)}.")

class Hollow:
    __init__ = refuse
"""
_HOLLOW_BODY = "    from _hollow import refuse as __init__\n\n"
_HELP = re.compile(r"""('''|"{3}).*?\1""", re.DOTALL)
_CLASS = re.compile(
    r"^(?P<head>class (?P<name>\w+)(?:\[.*\])?\((?P<bases>[^)]*)\):.*\n)(?:(?: .*)?\n)*", re.M
)


def hollowed(files: dict[str, bytes]) -> dict[str, bytes]:
    """The files of site-packages, changed as above."""
    modules = dict.fromkeys(filter(HOLLOW_MODULES.fullmatch, files), _HOLLOW_MODULE)
    return files | modules | _bokeh_models(files) | _panel_classes(files) | {"_hollow.py": _HOLLOW}


def _bokeh_models(files: dict[str, bytes]) -> dict[str, bytes]:
    """They keep their bases, since a property can name only a model as its type."""
    paths = filter(re.compile(r"bokeh/models/.*\.py").fullmatch, files)
    sources = {path: _without_help(files[path]) for path in paths}
    classes = [found for source in sources.values() for found in _CLASS.finditer(source)]
    unused = _descendants("Model", classes) - _with_ancestors(USED_MODELS, classes)
    return {path: _emptied(source, unused, r"\g<head>") for path, source in sources.items()}


def _panel_classes(files: dict[str, bytes]) -> dict[str, bytes]:
    return {
        path: _emptied(_without_help(files[path]), set(names.split()), "class \\g<name>:\n")
        for path, names in UNUSED_IN_PANEL.items()
    }


def _without_help(content: bytes) -> str:
    """Only within such a string does a line of a class begin at the margin."""
    return _HELP.sub('""', content.decode())


def _emptied(source: str, names: set[str], head: str) -> bytes:
    def changed(found: re.Match[str]) -> str:
        return found.expand(head) + _HOLLOW_BODY if found["name"] in names else found[0]

    return _CLASS.sub(changed, source).encode()


def _bases(found: re.Match[str]) -> set[str]:
    return set(re.findall(r"\w+", found["bases"]))


def _descendants(name: str, classes: list[re.Match[str]]) -> set[str]:
    children = {found["name"] for found in classes if name in _bases(found)} - {name}
    return children.union(*(_descendants(child, classes) for child in children))


def _with_ancestors(names: list[str], classes: list[re.Match[str]]) -> set[str]:
    parents = {base for found in classes if found["name"] in names for base in _bases(found)}
    return set(names) | (_with_ancestors([*parents], classes) if parents else set())
