from sepset.text.latex import *  # noqa: F403
