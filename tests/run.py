"""Set up .venv, find or install a browser, build the editor, and run every test.

Arguments go to pytest: `python3 tests/run.py tests/engine -x`.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LAUNCH = "from tests.e2e.browser import chromium\nwith chromium(): pass"


def succeeds(*command, **options):
    return subprocess.run(command, cwd=ROOT, **options).returncode == 0


def install_environment():
    print("Installing into .venv...", flush=True)
    if not PYTHON.exists():
        venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
    return succeeds(PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[dev]")


def browser_starts():
    return succeeds(PYTHON, "-c", LAUNCH, capture_output=True)


def install_from_apt():
    """Only as root, as in a container: nobody's own machine is changed unasked."""
    return (
        shutil.which("apt-get")
        and os.geteuid() == 0
        and succeeds("apt-get", "update", "-qq")
        and succeeds(
            *("apt-get", "install", "-qq", "--no-install-recommends", "chromium", "firefox-esr"),
            env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"},
            stdout=subprocess.DEVNULL,
        )
    )


def install_from_playwright():
    return succeeds(PYTHON, "-m", "playwright", "install", "--only-shell", "chromium")


def provide_browser():
    if browser_starts():
        return True
    print("Installing a browser...", flush=True)
    installers = (install_from_apt, install_from_playwright)
    return any(install() and browser_starts() for install in installers)


def main():
    if not install_environment():
        sys.exit("Could not install the project and its test tools into .venv.")
    if not provide_browser():
        sys.exit("No browser starts. Install Chromium, or set SEPSET_BROWSER to Chrome's path.")
    passed = succeeds(PYTHON, "build.py", "--no-open") and succeeds(
        PYTHON, "-m", "pytest", "--numprocesses=auto", "--dist=worksteal", *sys.argv[1:]
    )
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
