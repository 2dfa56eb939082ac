"""Edits of the model as a network, in which a variable and its conditional table are one node."""

from dataclasses import replace

from sepset.factorisation import model_of
from sepset.factorisation.products import WrittenTerm
from sepset.model import AnyFactor, Document, Model, Point, Variable
from sepset.model.names import free_name
from sepset.network import child_of, own_table, parents_of, require_no_cycle
from sepset_editor.core.board import NETWORK
from sepset_editor.core.items import Item
from sepset_editor.edits.basics import place, with_model
from sepset_editor.edits.factors import link
from sepset_editor.edits.variables import add_variable


def is_undirected(model: Model) -> bool:
    """Whether it is a Markov network, which drawing should keep one."""
    has_lines = any(len(factor.scope) > 1 for factor in model.factors)
    return has_lines and not any(map(child_of, model.factors))


def add_card(document: Document, variable: Variable, at: Point) -> Document:
    """A variable with a distribution of its own, unless the network is undirected."""
    document = place(
        add_variable(document, variable), NETWORK, {Item("variable", variable.name): at}
    )
    return document if is_undirected(document.model) else _with_table(document, variable.name)[0]


def add_arrow(document: Document, parent: str, child: str) -> Document:
    """The child's table gains a parent, and at first says the same for each of its states."""
    require_no_cycle(parents_of(document.model), parent, child)
    document, table = _with_table(document, child)
    return link(document, table.name, parent)


def _with_table(document: Document, name: str) -> tuple[Document, AnyFactor]:
    model = document.model
    if table := own_table(model, name):
        return document, table
    [table] = model_of([WrittenTerm("p", (name,))], Model([model.variable(name)])).factors
    table = replace(table, name=free_name(table.name, model.factors_by_name))
    return with_model(document, factors=(*model.factors, table)), table
