from sepset.explain.notation import *  # noqa: F403
