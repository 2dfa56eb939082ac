"""Changes to the pinned libraries that halve the time to import them, and to write HTML.

They skip work for notebooks, servers and documentation, none of which the page has.
"""

import re
import zlib

from sepset_editor.page.parts import WHEEL_PINS
from sepset_editor.page.tools import BuildError

BOKEH_VERSION = re.findall(r"bokeh==(\S+)", WHEEL_PINS.read_text("utf-8"))[0]

# In the place of Jinja: a dozen HTML templates are compiled on import, and never rendered.
NO_TEMPLATES = """
class Template:
    def __init__(self, *args, **options):
        self.filters, self.globals = {}, {}

    def get_template(self, *args, **options):
        return Template()

    from_string = get_template

Environment = FileSystemLoader = Template
"""

# These bring in every algorithm, widget, pane, theme or docstring, of which the page uses few.
SHORTER_MODULES = {
    "bokeh/models/widgets/__init__.py": "from .markups import Markup\n__all__ = ()\n",
    "jinja2/__init__.py": NO_TEMPLATES,
    "jinja2/environment.py": "from . import Environment\n",
    "jinja2/loaders.py": "from . import FileSystemLoader\n",
    "networkx/algorithms/__init__.py": (
        "from .components.connected import *\n"
        "from .dag import *\n"
        "from .shortest_paths import *\n"
        "from .traversal import *\n"
    ),
    "networkx/generators/__init__.py": "from .classic import *\n",
    "networkx/drawing/__init__.py": "",
    "networkx/linalg/__init__.py": "",
    "networkx/readwrite/__init__.py": "",
    "numpy/_core/_add_newdocs.py": "",
    "numpy/_core/_add_newdocs_scalars.py": "",
    "panel/__init__.py": (
        "from . import reactive, viewable, layout, pane\n"
        "from .config import __version__, config\n"
        "from .io import state\n"
    ),
    "panel/layout/__init__.py": "from .base import Column, Panel, Row\n",
    "panel/models/__init__.py": (
        "from .esm import AnyWidgetComponent, ReactComponent, ReactiveESM\n"
        "from .ipywidget import IPyWidget\n"
        "from .markup import PDF\n"
        "from .reactive_html import ReactiveHTML\n"
    ),
    "panel/pane/__init__.py": "from .base import Pane, panel\nfrom .plot import Bokeh\n",
    "panel/theme/__init__.py": "from .base import Design\n",
    "panel/theme/native.py": "from .base import Design as Native\n",
    "panel/widgets/__init__.py": "",
}

# Of the modules that those stand in for, so that a new pin can't change them unseen.
ORIGINALS_CHECKSUM = 4254300967

COMMON_NODES_FIRST = """
    if type(x) is markupsafe.Markup:
        return [x]
    if type(x) is str:
        return [markupsafe.escape(x)]
    if type(x) in (list, tuple):
        return [chunk for child in x for chunk in iter_chunks_node(child, context)]
    if x is None:
        return ()
    return x.iter_chunks(context) if hasattr(x, "iter_chunks") else _any_node(x, context)

def _any_node(x, context):
    from htpy._elements import BaseElement
"""
REMEMBERED = '@__import__("functools").lru_cache(1024, typed=True)\n'

# The file, some text in it, and what takes its place.
REPLACEMENTS = (
    # Each model lists its hundreds of keywords in a signature that only help() reads.
    ("bokeh/model/model.py", "[x[0] for x in cls.parameters()]", "()"),
    # Every default is copied and checked, only to find that it holds no model and need not be sent.
    (
        "bokeh/model/util.py",
        "for attr in value.properties_with_refs():",
        "held = value._property_values | value._unstable_default_values\n"
        "        for attr in filter(held.__contains__, value.properties_with_refs()):",
    ),
    (
        "bokeh/core/has_props.py",
        "for key in keys:",
        "for key in filter(selected_keys.__contains__, keys):",
    ),
    (
        "bokeh/core/has_props.py",
        "getattr(self, '__themed_values__', None)",
        "self.__dict__.get('__themed_values__')",
    ),
    # Only a default that a function makes is ever sent. Any other is copied when it is first read.
    (
        "bokeh/core/has_props.py",
        "for name in self.properties(_with_props=True): # avoid",
        "if '_made' not in vars(cls := type(self)):\n"
        "            own = {k: p._default for k, p in cls.properties(_with_props=True).items()}\n"
        "            defaults = own | cls._overridden_defaults()\n"
        "            cls._made = [name for name in own if callable(defaults[name])]\n"
        "        for name in cls._made: # avoid",
    ),
    # Asking whether a column is masked imports numpy.ma.
    ("bokeh/core/serialization.py", "isinstance(obj, np.ma.MaskedArray)", "False"),
    ("bokeh/util/serialization.py", "isinstance(array, np.ma.MaskedArray)", "False"),
    # Every palette is copied twice, colour by colour.
    (
        "bokeh/palettes.py",
        "from copy import deepcopy",
        "deepcopy = lambda maps: {name: dict(sizes) for name, sizes in maps.items()}",
    ),
    # Two docstrings list the defaults of formatters that are made for the purpose.
    ("bokeh/models/formatters.py", "DatetimeTickFormatter.__doc__ =", "if False: _ ="),
    ("bokeh/models/formatters.py", "TimedeltaTickFormatter.__doc__ =", "if False: _ ="),
    # Whether a type can hold a model is worked out again for each class that inherits it.
    (
        "bokeh/core/property/bases.py",
        "@property\n    def has_ref(self) -> bool:\n        return any(",
        '@__import__("functools").cached_property\n    def has_ref(self):\n        return any(',
    ),
    # Reading a package's metadata imports the email package. (Bokeh deletes the name later.)
    (
        "bokeh/__init__.py",
        "import importlib.metadata as importlib_metadata",
        "importlib_metadata = 0",
    ),
    ("bokeh/__init__.py", 'importlib_metadata.version("bokeh")', repr(BOKEH_VERSION)),
    ("panel/entry_points.py", "import importlib.metadata", ""),
    ("panel/entry_points.py", "importlib.metadata.entry_points(group=group)", "()"),
    ("networkx/utils/backends.py", "from importlib.metadata import entry_points", ""),
    ("networkx/utils/backends.py", "entry_points(group=group)", "()"),
    # These call what hollowing.py leaves out.
    ("bokeh/io/__init__.py", "install_jupyter_hooks()", ""),
    ("panel/io/resources.py", "extension_dirs['panel'] =", "_ ="),
    # YAML is for settings and themes on disk.
    ("bokeh/settings.py", "import yaml", ""),
    ("bokeh/themes/theme.py", "import yaml", ""),
    # Panel's cache knows how to hash a mock.
    ("panel/io/cache.py", "import unittest.mock", ""),
    ("panel/io/cache.py", "unittest.mock.Mock :", '"unittest.mock.Mock":'),
    # Every frame writes the same few hundred attributes, and children that the tests have checked.
    ("htpy/_attributes.py", "def _force_escape", f"{REMEMBERED}def _force_escape"),
    ("htpy/_attributes.py", "def id_class_names", f"{REMEMBERED}def id_class_names"),
    ("htpy/_elements.py", "def _python_to_html_name", f"{REMEMBERED}def _python_to_html_name"),
    ("htpy/_elements.py", "        _validate_children(children)\n", ""),
    ("htpy/_render_sync.py", "    from htpy._elements import BaseElement\n", COMMON_NODES_FIRST),
)


def with_shortcuts(files: dict[str, bytes]) -> dict[str, bytes]:
    """The files of site-packages, changed as above."""
    changed = files | {path: source.encode() for path, source in SHORTER_MODULES.items()}
    for path, old, new in REPLACEMENTS:
        if changed[path].count(old.encode()) != 1:
            raise BuildError(f"{path} no longer has `{old}` once. Update {__file__}.")
        changed[path] = changed[path].replace(old.encode(), new.encode())
    checksum = zlib.crc32(b"".join(files.get(path, b"") for path in SHORTER_MODULES))
    if checksum != ORIGINALS_CHECKSUM:
        raise BuildError(f"A module that {__file__} shortens has changed. Check it: {checksum}.")
    return changed
