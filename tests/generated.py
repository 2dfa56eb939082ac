"""Reference answers for models made in Python, by methods that share no code with the engine."""

import numpy as np

from tests import oracle


def plain(model):
    """A discrete model in the shape that the brute-force oracle reads."""
    return {
        "variables": [{"name": v.name, "states": v.states} for v in model.variables],
        "factors": [{"scope": f.scope, "values": f.values.ravel().tolist()} for f in model.factors],
        "evidence": model.evidence,
    }


def brute_force(model):
    return oracle.marginals(plain(model))


def dense_gaussian(model):
    """The means and variances, by inverting the whole precision matrix."""
    names = [variable.name for variable in model.variables]
    precision, shift = np.zeros((len(names), len(names))), np.zeros(len(names))
    for factor in model.factors:
        where = [names.index(name) for name in factor.scope]
        precision[np.ix_(where, where)] += factor.precision
        shift[where] += factor.shift
    covariance = np.linalg.inv(precision)
    return covariance @ shift, covariance.diagonal()
