"""Learning a model's tables from cases. The structure is given.

rounds    expectation and maximisation, until the likelihood stops rising: start here
tables    which numbers are learnt, and where they start
batches   the cases and their weights, as they are read
tally     the cases, reduced to what the rounds need
fitting   the best tables for some counts: by division, or by iterative proportional fitting
"""

from sepset.learning.rounds import LearningOptions, LearningProgress, Learnt, learn, learning

__all__ = ["LearningOptions", "LearningProgress", "Learnt", "learn", "learning"]
