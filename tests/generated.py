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


def information_form(model):
    names = [variable.name for variable in model.variables]
    precision, shift = np.zeros((len(names), len(names))), np.zeros(len(names))
    for factor in model.factors:
        where = [names.index(name) for name in factor.scope]
        precision[np.ix_(where, where)] += factor.precision
        shift[where] += factor.shift
    return precision, shift


def dense_gaussian(model):
    """The means and variances, by inverting the whole precision matrix."""
    precision, shift = information_form(model)
    covariance = np.linalg.inv(precision)
    return covariance @ shift, covariance.diagonal()


def flood_gaussian(model, sweeps):
    """Pairwise Gaussian belief propagation. Entry (i, j) of a matrix is the message from i to j."""
    precision, shift = information_form(model)
    own = precision.diagonal()
    links = precision - np.diag(own)
    sent_precision = sent_shift = np.zeros_like(links)
    for _ in range(sweeps):
        cavity_precision = (own + sent_precision.sum(axis=0))[:, None] - sent_precision.T
        cavity_shift = (shift + sent_shift.sum(axis=0))[:, None] - sent_shift.T
        sent_precision = -(links**2) / cavity_precision
        sent_shift = -links * cavity_shift / cavity_precision
    variances = 1 / (own + sent_precision.sum(axis=0))
    return variances * (shift + sent_shift.sum(axis=0)), variances


def flood(model, graph, sweeps, damping=0.0, reduce=np.sum):
    """Textbook message passing. After each sweep, yields belief(cluster, variable)."""
    scopes = {cluster.name: cluster.scope for cluster in graph.clusters}

    def spread(table, scope, onto):
        axes = [scope.index(name) for name in onto if name in scope]
        return table.transpose(axes).reshape([model.sizes[n] if n in scope else 1 for n in onto])

    def reduced(cluster, onto, without=None):
        scope = scopes[cluster]
        table = own[cluster]
        for (source, target), (sepset, message) in messages.items():
            if target == cluster and source != without:
                table = table * spread(message, sepset, scope)
        table = reduce(table, axis=tuple(n for n, name in enumerate(scope) if name not in onto))
        return spread(table / table.sum(), [name for name in scope if name in onto], onto)

    own = {name: np.ones([model.sizes[v] for v in scope]) for name, scope in scopes.items()}
    for cluster in graph.clusters:
        for factor in map(model.factor, cluster.factors):
            own[cluster.name] *= spread(factor.values, factor.scope, cluster.scope)
        for name in model.evidence.keys() & cluster.scope:
            seen = np.equal(model.variable(name).states, model.evidence[name])
            own[cluster.name] *= spread(seen, [name], cluster.scope)
    messages = {
        ends: (edge.sepset, np.ones([model.sizes[name] for name in edge.sepset]))
        for edge in graph.edges
        for ends in (edge.between, edge.between[::-1])
    }
    for _ in range(sweeps):
        messages = {
            (source, target): (
                sepset,
                reduced(source, sepset, target) ** (1 - damping) * old**damping,
            )
            for (source, target), (sepset, old) in messages.items()
        }
        yield lambda cluster, variable: reduced(cluster, [variable])
