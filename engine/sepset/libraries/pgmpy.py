"""pgmpy's networks, factor graphs and junction trees.

Its factors have no names, so ours are kept in an attribute of each.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from sepset.builders import junction_tree
from sepset.checks import assign_factors
from sepset.errors import FormatError, ModelError
from sepset.formats.network import table_name
from sepset.libraries import fitting
from sepset.limits import Allowance
from sepset.model import AnyFactor, Cluster, ClusterGraph, Edge, Factor, Model, Variable, plain
from sepset.model.gaussians import GaussianFactor
from sepset.network import child_of, peeled, row_error
from sepset.optional import imported
from sepset.templates import TEMPLATES

_NAME = "sepset_name"
_ROUNDING = 1e-12


def to_pgmpy(model: Model, kind: str | None = None) -> Any:
    """A "bayesian" network, discrete or linear Gaussian, if the model is one, or else "markov".

    The other kinds are "factor-graph" and "junction-tree".
    """
    model = plain.instance(model, Model, "What is converted")
    kind = kind or ("bayesian" if model.continuous else fitting.natural_kind(model))
    fitting.require_kind(kind, _WRITERS)
    return _WRITERS[kind](model)


def _pgmpy(module: str) -> Any:
    return imported(f"pgmpy.{module}", "Converting this model")


def _bayesian(model: Model) -> Any:
    if model.continuous:
        theirs, cpds = _pgmpy("models").LinearGaussianBayesianNetwork(), _linear_cpds(model)
    else:
        tables = fitting.network_tables(model, "pgmpy's DiscreteBayesianNetwork")
        theirs = _pgmpy("models").DiscreteBayesianNetwork()
        cpds = [_cpd(model, table) for table in tables]
    theirs.add_nodes_from(model.sizes)
    # Its own methods search the whole network for each arrow and table. This one has no cycle.
    arrows = [(parent, cpd.variable) for cpd in cpds for parent in cpd.variables[1:]]
    imported("networkx", "to_pgmpy").DiGraph.add_edges_from(theirs, arrows)
    theirs.cpds += cpds
    return theirs


def _cpd(model: Model, table: Factor) -> Any:
    (*parents, child), (*sizes, size) = table.scope, table.values.shape
    columns = table.values.reshape(-1, size).T
    make = _pgmpy("factors.discrete").TabularCPD
    return _named(make(child, size, columns, parents, sizes, _states(model, table)), table)


def _linear_cpds(model: Model) -> list[Any]:
    holder, tables = "pgmpy's LinearGaussianBayesianNetwork", peeled(model.factors)
    fitting.require_no_evidence(model, holder)
    taken, cpds = set(tables.values()), []
    if discrete := [name for name, size in model.sizes.items() if size]:
        raise FormatError(f"{holder} can't hold the discrete variable {discrete[0]!r}.")
    rule = f"{holder} needs one prior or linear relation for each variable, with no cycle, and"
    if left := [factor for factor in model.factors if factor not in taken]:
        misfit = next((factor for factor in left if not child_of(factor)), left[0])
        raise FormatError(f"{rule} factor {misfit.name!r} does not fit that.")
    for name in model.sizes:
        factor = tables.get(name)
        if not (isinstance(factor, GaussianFactor) and factor.relation):
            raise FormatError(f"{rule} {name!r} has none.")
        if row_error(factor, name) > _ROUNDING:
            raise FormatError(f"{holder} can't hold the scale of factor {factor.name!r}.")
        (*coefficients, _), offset, deviation, _ = factor.relation
        weights = [offset, *(-coefficient for coefficient in coefficients)]
        make = _pgmpy("factors.continuous").LinearGaussianCPD
        cpds.append(_named(make(name, weights, deviation, list(factor.scope[:-1])), factor))
    return cpds


def _markov(model: Model) -> Any:
    theirs, factors = _pgmpy("models").DiscreteMarkovNetwork(), _field(model)
    theirs.add_nodes_from(model.sizes)
    theirs.add_edges_from([pair for f in factors for pair in combinations(f.variables, 2)])
    theirs.factors += factors
    return theirs


def _factor_graph(model: Model) -> Any:
    theirs, factors = _pgmpy("models").FactorGraph(), _field(model)
    theirs.add_nodes_from([*model.sizes, *factors])
    theirs.add_edges_from([(name, factor) for factor in factors for name in factor.variables])
    theirs.factors += factors
    return theirs


def _field(model: Model) -> list[Any]:
    tables = fitting.field_tables(model, "This kind of pgmpy model", _has_twins)
    return [_factor(model, table) for table in tables]


def _has_twins(alike: Sequence[Factor]) -> bool:
    """pgmpy keeps factors in sets, and so would count two equal ones as one."""
    return len({table.reordered(alike[0].scope).values.tobytes() for table in alike}) < len(alike)


def _junction_tree(model: Model) -> Any:
    holder = "pgmpy's JunctionTree"
    model = Model(model.variables, fitting.field_tables(model, holder, lambda alike: False))
    tree, allowance = junction_tree(model), Allowance()
    edges = [edge.between for edge in tree.edges if edge.sepset]
    if len(edges) != len(tree.clusters) - 1:
        raise FormatError(f"{holder} must be in one piece, and this model is not.")
    for name, scope, _ in tree.clusters:
        allowance.add_table(name, [model.sizes[variable] for variable in scope])
    theirs = _pgmpy("models").JunctionTree()
    theirs.add_nodes_from([cluster.scope for cluster in tree.clusters])
    theirs.add_edges_from([[tree.cluster(end).scope for end in ends] for ends in edges])
    for cluster, factors in zip(tree.clusters, assign_factors(model, tree), strict=True):
        table = fitting.multiplied(model, cluster.scope, [factor.table for factor in factors])
        theirs.factors.append(_factor(model, table))
    return theirs


_WRITERS: Mapping[str, Callable[[Model], Any]] = {
    "bayesian": _bayesian,
    "markov": _markov,
    "factor-graph": _factor_graph,
    "junction-tree": _junction_tree,
}


def _factor(model: Model, table: Factor) -> Any:
    make, values = _pgmpy("factors.discrete").DiscreteFactor, table.values
    return _named(make(table.scope, values.shape, values, _states(model, table)), table)


def _states(model: Model, table: Factor) -> dict[str, list[str]]:
    return {name: list(model.variable(name).states) for name in table.scope}


def _named(theirs: Any, factor: AnyFactor) -> Any:
    setattr(theirs, _NAME, {frozenset(factor.scope): factor.name})
    return theirs


def _name(theirs: Any, default: str) -> str:
    """Ours lapses if the factor has since lost or gained a variable, as it may spell them."""
    return str(getattr(theirs, _NAME, {}).get(frozenset(_scope(theirs)), default))


def from_pgmpy(theirs: Any) -> Model:
    """The model of a Bayesian or Markov network, a factor graph, or a cluster graph or tree."""
    models = _pgmpy("models")
    if isinstance(theirs, models.LinearGaussianBayesianNetwork):
        cpds = _cpds(theirs, _pgmpy("factors.continuous").LinearGaussianCPD)
        variables = [Variable(node, continuous=True) for node in theirs.nodes]
        return Model(variables, map(_relation, cpds))
    if isinstance(theirs, models.DiscreteBayesianNetwork):
        cpds = _cpds(theirs, _pgmpy("factors.discrete").TabularCPD)
        return Model(_variables(theirs.nodes, cpds), fitting.with_free_names(map(_table, cpds)))
    if isinstance(theirs, models.ClusterGraph):
        return _with_clusters(theirs)
    if isinstance(theirs, models.DiscreteMarkovNetwork | models.FactorGraph):
        nodes = _variable_nodes(theirs) if isinstance(theirs, models.FactorGraph) else theirs.nodes
        return Model(_variables(nodes, theirs.factors), _potentials(theirs))
    raise FormatError(
        "from_pgmpy takes a DiscreteBayesianNetwork, LinearGaussianBayesianNetwork,"
        " DiscreteMarkovNetwork, FactorGraph, JunctionTree or ClusterGraph, and this is of type"
        f" {type(theirs).__name__}."
    )


def _variable_nodes(graph: Any) -> list[Hashable]:
    """A factor's node is the factor itself or, after `to_factor_graph`, a name beside its scope."""
    kind = _pgmpy("factors.discrete").DiscreteFactor
    if {node for node in graph if isinstance(node, kind)}.difference(graph.factors):
        raise FormatError("A factor of this graph is a node, but add_factors has not had it.")
    scopes = {frozenset(factor.variables) for factor in graph.factors}
    held = set[Hashable]().union(*scopes)
    others = [node for node in graph if not isinstance(node, kind)]
    return [node for node in others if node in held or frozenset(graph[node]) not in scopes]


def _cpds(network: Any, kind: type) -> list[Any]:
    """One for each node, in their order."""
    cpds = {cpd.variable: cpd for cpd in network.cpds}
    for node in network.nodes:
        if not isinstance(cpd := cpds.get(node), kind):
            raise FormatError(f"The node {node!r} has no {kind.__name__}, so it has no numbers.")
        if set(cpds[node].variables[1:]) != set(network.predecessors(node)):
            raise FormatError(f"The parents in {node!r}'s {type(cpd).__name__} are not its arrows.")
    return [cpds[node] for node in network.nodes]


def _variables(nodes: Sequence[Hashable], factors: Sequence[Any]) -> list[Variable]:
    """A factor that was given no names of states numbers them, and goes along with the others."""
    listings: dict[Hashable, dict[tuple[Hashable, ...], None]] = {node: {} for node in nodes}
    for factor in factors:
        for node, size in zip(factor.variables, factor.cardinality, strict=True):
            states = tuple(factor.state_names.get(node, range(size)))
            listings.setdefault(node, {})[states] = None
    variables = []
    for node, found in listings.items():
        if not found:
            raise FormatError(f"The node {node!r} is in no factor, so its states are unknown.")
        named = [states for states in found if not _only_counts(states)]
        # Unless the names are those same numbers, in another order.
        if len(named) > 1 or len(set(map(frozenset, found))) < len(found):
            one, other = (
                repr(list(states))[:80] for states in [*dict.fromkeys([*named, *found])][:2]
            )
            raise FormatError(f"Factors differ on the states of {node!r}: {one} and {other}.")
        variables.append(Variable(node, (named or list(found))[0]))
    return variables


def _only_counts(states: Sequence[Hashable]) -> bool:
    return all(type(state) is int and state == place for place, state in enumerate(states))


def _scope(theirs: Any) -> tuple[str, ...]:
    return plain.texts(theirs.variables, "A factor's variables")


def _table(cpd: Any) -> Factor:
    child, *parents = _scope(cpd)
    values = np.moveaxis(np.asarray(cpd.values), 0, -1)
    return Factor(_name(cpd, table_name(child)), [*parents, child], values, child=child)


def _potentials(theirs: Any) -> list[Factor]:
    return fitting.with_free_names(
        Factor(_name(f, fitting.field_name(_scope(f))), _scope(f), f.values) for f in theirs.factors
    )


def _relation(cpd: Any) -> AnyFactor:
    (child, *parents), (offset, *weights) = _scope(cpd), np.ravel(cpd.beta).tolist()
    if len(weights) != len(parents):
        raise FormatError(f"The CPD of {child!r} needs an intercept, and a weight for each parent.")
    numbers = {f"weight{place}": weight for place, weight in enumerate(weights, 1)}
    numbers |= {"offset" if parents else "mean": offset, "deviation": cpd.std}
    scope = [Variable(name, continuous=True) for name in (*parents, child)]
    name = _name(cpd, table_name(child))
    try:
        return TEMPLATES["linear" if parents else "prior"].make(name, scope, numbers)
    except ModelError as error:
        raise FormatError(f"The CPD of {child!r} can't be carried. {error}") from None


def _with_clusters(theirs: Any) -> Model:
    """Its sepsets are whole intersections. A factor belongs to the cluster with its scope."""
    nodes = list(dict.fromkeys(node for clique in theirs.nodes for node in clique))
    factors = _potentials(theirs)
    homes: dict[frozenset[str], list[str]] = {}
    for factor in factors:
        homes.setdefault(frozenset(factor.scope), []).append(factor.name)
    clusters = {}
    for number, clique in enumerate(theirs.nodes, 1):
        scope = plain.texts(clique, "A clique")
        clusters[clique] = Cluster(str(number), scope, tuple(homes.pop(frozenset(scope), ())))
    edges = [
        Edge((one.name, other.name), tuple(name for name in one.scope if name in other.scope))
        for one, other in ((clusters[a], clusters[b]) for a, b in theirs.edges)
    ]
    graph = ClusterGraph("pgmpy", clusters.values(), edges)
    return Model(_variables(nodes, theirs.factors), factors, graphs=[graph])
