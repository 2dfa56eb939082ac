"""pyAgrum's Bayesian networks and Markov random fields. Its tables run the first variable fastest.

Its tables have no names, so ours are kept in a property of the model.
"""

import json
from collections.abc import Sequence
from typing import Any

from sepset.errors import FormatError
from sepset.formats.network import table_name
from sepset.libraries import fitting
from sepset.limits import Allowance
from sepset.model import Factor, Model, Variable, plain
from sepset.optional import imported

_NAMES = "sepset_factors"


def to_pyagrum(model: Model, kind: str | None = None) -> Any:
    """A "bayesian" `BayesNet` if the model is one, or else a "markov" `MarkovRandomField`."""
    model = plain.instance(model, Model, "What is converted")
    fitting.require_kind(kind := kind or fitting.natural_kind(model), ("bayesian", "markov"))
    gum = imported("pyagrum", "to_pyagrum")
    if kind == "bayesian":
        theirs, tables = gum.BayesNet(), fitting.network_tables(model, "pyAgrum's BayesNet")
    else:
        theirs = gum.MarkovRandomField()
        tables = fitting.field_tables(model, "pyAgrum", clash=lambda alike: True)
        # Or else it would rebuild its whole graph for each factor.
        theirs.beginTopologyTransformation()
    for variable in model.variables:
        theirs.add(gum.LabelizedVariable(variable.name, variable.label, list(variable.states)))
    for table in tables:
        if kind == "bayesian":
            for parent in reversed(table.scope[:-1]):
                theirs.addArc(parent, table.child)
            tensor = theirs.cpt(table.child)
        else:
            tensor = theirs.addFactor(list(reversed(table.scope)))
        tensor.fillWith(table.reordered(_scope(tensor)).values.ravel().tolist())
    if kind == "markov":
        theirs.endTopologyTransformation()
    theirs.setProperty(_NAMES, json.dumps([(table.name, table.scope) for table in tables]))
    return theirs


def from_pyagrum(theirs: Any) -> Model:
    """The model of a `BayesNet` or a `MarkovRandomField`."""
    gum = imported("pyagrum", "from_pyagrum")
    if is_network := isinstance(theirs, gum.BayesNet):
        tensors = [theirs.cpt(node) for node in sorted(theirs.nodes())]
    elif isinstance(theirs, gum.MarkovRandomField):
        tensors = [theirs.factor(nodes) for nodes in theirs.factors()]
    else:
        raise FormatError(
            "from_pyagrum takes a BayesNet or a MarkovRandomField, and this is of type"
            f" {type(theirs).__name__}."
        )
    kept = json.loads(theirs.propertyWithDefault(_NAMES, "[]"))
    # A name lapses if its table has since got other variables, or another child.
    names = {(frozenset(scope), scope[-1] if is_network else None): name for name, scope in kept}
    places = {scope: place for place, (scope, _) in enumerate(names)}
    allowance, factors = Allowance(), []
    for tensor in tensors:
        scope = _scope(tensor)
        name = table_name(scope[-1]) if is_network else fitting.field_name(scope)
        allowance.add_table(name, tensor.shape)
        child = scope[-1] if is_network else None
        name = names.get((frozenset(scope), child), name)
        factors.append(Factor(name, scope, _written_out(gum, tensor).toarray(), child=child))
    factors.sort(key=lambda factor: places.get(frozenset(factor.scope), len(places)))
    variables = [_variable(theirs.variable(node)) for node in sorted(theirs.nodes())]
    return Model(variables, fitting.with_free_names(factors))


def _variable(theirs: Any) -> Variable:
    name, label = theirs.name(), theirs.description()
    return Variable(name, theirs.labels(), label="" if label == name else label)


def _scope(tensor: Any) -> Sequence[str]:
    """In the order of its array's axes."""
    return tuple(reversed(tensor.names))


def _written_out(gum: Any, tensor: Any) -> Any:
    """An aggregator or a noisy OR stores no cells, and `toarray` would read stray memory."""
    dense = gum.Tensor()
    for variable in tensor.variablesSequence():
        dense.add(variable)
    dense.fillWith(tensor)
    return dense
