"""A dropped file of cases: stepping through it, answering for it, and learning from it."""

from . import data, data_tab, downloads, learning, learnt_tab
