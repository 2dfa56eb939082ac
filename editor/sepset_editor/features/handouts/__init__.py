"""Setting an exercise in a document, and answering its handout."""

from . import answering, panel, rules, setting
