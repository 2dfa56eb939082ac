"""Run by test_features.py, in a process that has imported no feature yet."""

import gc
import json
import os
import sys
import traceback

from sepset_editor import features
from tests.editor.sessions import laid_out
from tests.editor.wanderer import Wanderer


def wander_without(left_out):
    features.FEATURES = [name for name in features.FEATURES if name not in left_out]
    # Importing one of these now fails, as it would with its folder gone.
    sys.modules.update({f"sepset_editor.features.{name}": None for name in left_out})
    editor = Wanderer("five-clusters", 0)
    for name, *arguments in (["start"], ["step"], ["click", '["factor","f1",""]'], ["run"]):
        editor.do(name, *arguments)
    for _ in range(25 * ("shell" not in left_out)):
        editor.act()


if __name__ == "__main__":
    # Done once for all the forks, which then have no need to collect what they share.
    laid_out("five-clusters")
    gc.disable()
    for left_out in json.loads(sys.argv[1]):
        if not os.fork():
            try:
                wander_without(left_out)
            except Exception:
                print(f"Without {left_out}:", traceback.format_exc(), flush=True)
            os._exit(0)
        os.wait()
