"""The failures that are the input's fault. Their text is written for the person who gave it."""


class SepsetError(ValueError):
    """Bad input or a request past a limit. The message names the cause."""


class ModelError(SepsetError):
    """A variable, factor, observation or cluster graph that makes no sense."""


class FormatError(SepsetError):
    """A file that can't be read, or a model that a format can't hold."""


class LimitError(SepsetError):
    """A job refused for its size, before anything was allocated."""
