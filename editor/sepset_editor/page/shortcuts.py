"""Changes to the pinned Bokeh and Panel that halve the time to import them.

They skip work for notebooks, servers and documentation, none of which the page has.
"""

from sepset_editor.page.tools import BuildError

# These packages import every widget, pane and theme. The page shows only plots and regions.
SHORTER_MODULES = {
    "panel/__init__.py": (
        "from . import reactive, viewable, layout, pane\n"
        "from .config import __version__, config\n"
        "from .io import state\n"
    ),
    "panel/layout/__init__.py": "from .base import Column, Panel, Row\n",
    "panel/pane/__init__.py": "from .base import Pane, panel\nfrom .plot import Bokeh\n",
    "panel/theme/__init__.py": "from .base import Design\n",
    "panel/theme/native.py": "from .base import Design as Native\n",
    "panel/widgets/__init__.py": "",
}

LAZY_TEMPLATES = """
class _LazyTemplate:
    def __init__(self, *args, **options):
        self._request = args, options

    def __getattr__(self, name):
        args, options = self._request
        return getattr(_get_template(*args, **options), name)

_get_template = Environment.get_template
Environment.get_template = lambda *args, **options: _LazyTemplate(*args, **options)
"""

# The file, some text in it, and what takes its place.
REPLACEMENTS = (
    # Each model lists its hundreds of keywords in a signature that only help() reads.
    (
        "bokeh/model/model.py",
        "kws = set(cls.properties()) - set(cls._args) - omissions",
        "kws = ()",
    ),
    # YAML is for settings and themes on disk.
    ("bokeh/settings.py", "import yaml", ""),
    ("bokeh/themes/theme.py", "import yaml", ""),
    # Panel's cache knows how to hash a mock.
    ("panel/io/cache.py", "import unittest.mock", ""),
    ("panel/io/cache.py", "unittest.mock.Mock :", '"unittest.mock.Mock":'),
    # A dozen HTML templates are compiled on import, and never rendered.
    ("jinja2/__init__.py", "__version__ =", f"{LAZY_TEMPLATES}\n__version__ ="),
)


def with_shortcuts(files: dict[str, bytes]) -> dict[str, bytes]:
    """The files of site-packages, changed as above."""
    changed = files | {path: source.encode() for path, source in SHORTER_MODULES.items()}
    for path, old, new in REPLACEMENTS:
        if changed[path].count(old.encode()) != 1:
            raise BuildError(f"{path} no longer has `{old}` once. Update {__file__}.")
        changed[path] = changed[path].replace(old.encode(), new.encode())
    return changed
