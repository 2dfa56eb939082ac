"""Type-check static/ with the pinned TypeScript, against the pinned libraries."""

import subprocess
import sys

from sepset_editor.page.parts import STATIC, npm_packages
from sepset_editor.page.tools import node_program

if __name__ == "__main__":
    packages = npm_packages()
    compiler = [node_program("node"), packages / "typescript/bin/tsc"]
    sys.exit(subprocess.call([*compiler, "-p", STATIC / "jsconfig.json", "--baseUrl", packages]))
