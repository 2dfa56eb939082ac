"""What can be asked of a model beside its marginals. An answer is exact, or else it is refused.

Each question is a function, and a generator of `Progress` that does the same in slices.

asking       the exact run behind every question, and what becomes of one that has no answer
buckets      variable elimination, which answers a small question before a run could be planned
joints       the joint of any variables
choices      a finished tree, as what each cluster can choose given its parent's choice
samples      draws from the posterior, by making those choices at random
islands      a model of some variables, with the rest summed out
best         the most probable assignments, by keeping the best of them
observations which observation would tell most about a target
influences   which table entries a probability hangs on
"""

from sepset.questions.asking import Unanswerable
from sepset.questions.best import most_probable, ranking
from sepset.questions.influences import Influence, Sensitivity, sensitivity, varying
from sepset.questions.joints import joining, joint
from sepset.questions.observations import Information, information, informing
from sepset.questions.samples import Draws, sample, sampling

__all__ = [
    "Draws",
    "Influence",
    "Information",
    "Sensitivity",
    "Unanswerable",
    "information",
    "informing",
    "joining",
    "joint",
    "most_probable",
    "ranking",
    "sample",
    "sampling",
    "sensitivity",
    "varying",
]
