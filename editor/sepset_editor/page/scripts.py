"""The page's JavaScript modules, bundled by esbuild."""

import json

from sepset_editor.page.parts import BUILDER, STATIC, npm_packages
from sepset_editor.page.tools import node_program, run


def page_script() -> str:
    """static/boot/main.js with all that it imports, and the worker's source as a constant."""
    job = {"packages": npm_packages(), "static": STATIC}
    bundler = BUILDER / "bundle.cjs"
    return run("bundle the JavaScript", node_program("node"), bundler, json.dumps(job, default=str))
