"""What the page leaves out of its libraries, to be small and to start quickly.

Each pattern is matched at the start of a path. tests/page/test_runtime.py uses what remains.
"""

import re

UNUSED_STANDARD_LIBRARY = re.compile(
    r"""(_pyrepl|ctypes|xmlrpc|wsgiref|dbm|curses|venv|ensurepip|pydoc_data|sqlite3|multiprocessing)/
    | (email|http|unittest|tomllib|importlib/metadata|xml/dom|xml/sax)/ | urllib/(?!__init__|parse)
    | (bdb|configparser|modulefinder|optparse|plistlib|pydoc|socketserver|tarfile|trace|wave)\.py
    | (pdb|doctest|mailbox|imaplib|smtplib|poplib|ftplib|pickletools|_pydecimal|_pydatetime)\.py
    """,
    re.VERBOSE,
)

UNUSED_IN_WHEELS = re.compile(
    r"""(bin|share|etc|typings)/ | .*/(tests|testing|_examples)/ | .*\.dist-info/
    | .*\.(pyi|pxd|pyx|typed|h|c|a|ts|map)$ | .*-linux-gnu\.so$ | .*_tests\..*\.so$ | .*/conftest
    | numpy/(f2py|fft|polynomial|_pyinstaller|_core/lib|_core/include)/
    | bokeh/(client|plotting|server/static|server/views|command|sphinxext|sampledata)/
    | networkx/(drawing|linalg|readwrite|generators)/(?!__init__|classic)
    | networkx/algorithms/(?!__init__|dag|components/|shortest_paths/|traversal/)
    | bokeh/models/widgets/(?!(__init__|markups|widget)\.py)
    | panel/(dist|command|ui|assets|chat|template|pane/vtk)/
    | panel/widgets/(?!(__init__|base)\.py)
    | panel/io/(server|asgi|sticky|handlers|convert|jupyter|admin|auth|fastapi|compile|proxy)
    | panel/.*\.(less|png|ico|gif|svg)$
    | packaging/(?!(__init__|version|_structures)\.py)
    | panel/pane/(?!(__init__|base|image|ipywidget|markup|plot)\.py)
    | charset_normalizer/(cli/|__main__|.*\.so$)
    | pyviz_comms/labextension/static/
    | numbergen/ | panel/(auth|compiler|pipeline)\.py | .*-lock\.json
    """,
    re.VERBOSE,
)
