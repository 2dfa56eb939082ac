"""What a graph costs, with each cluster, sepset and shared table counted as it will be stored."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from sepset.checks import assign_factors
from sepset.model import ClusterGraph, Model
from sepset.model.arguments import plain_arguments
from sepset.model.cost import CELL_BYTES, SMALL, Cost, cell_counts, cost_of
from sepset.model.sharing import FEWEST_SHARED, is_worth_sharing
from sepset.passing.storage import TableStorage, storage_of
from sepset.passing.terms import Term, factor_term
from sepset.passing.wiring import Wiring

_CELLS_PER_PROJECTION = 2
"""Each row's place in a sepset, and the rows in that order. A product takes as many again."""


@plain_arguments
def estimate_cost(model: Model, graph: ClusterGraph) -> Cost:
    model.require_known_names(graph)
    scopes, index = [cluster.scope for cluster in graph.clusters], graph.index
    terms = [list(map(factor_term, factors)) for factors in assign_factors(model, graph)]
    links = [(index[one], index[other]) for (one, other), _ in graph.edges]
    sepsets, wiring = [edge.sepset for edge in graph.edges], Wiring(len(scopes), links)
    # In an illegal graph, a sepset may have variables that its ends lack.
    held = [
        [name for name in sepset if name in scopes[one] and name in scopes[other]]
        if len(sepset) > 1
        else sepset
        for sepset, (one, other) in zip(sepsets, links, strict=True)
    ]
    storage = storage_of(model.sizes, scopes, terms, held, wiring)
    shared = shared_tables(terms)
    return cost_as_stored(model.sizes, scopes, terms, sepsets, wiring, storage, shared)


def shared_tables(terms: Sequence[Sequence[Term]]) -> set[int]:
    """The identities of the tables that are not copied for each factor that has them."""
    tables = [term.values for own in terms for term in own if term.values.size >= FEWEST_SHARED]
    if len(set(map(id, tables))) == len(tables):
        return set()
    uses = Counter(map(id, tables))
    return {id(table) for table in tables if is_worth_sharing(table.size, uses[id(table)])}


def cost_as_stored(
    sizes: Mapping[str, int],
    scopes: Sequence[Sequence[str]],
    terms: Sequence[Sequence[Term]],
    sepsets: Sequence[Sequence[str]],
    wiring: Wiring,
    storage: TableStorage,
    shared: set[int],
    *,
    two_passes: bool = True,
) -> Cost:
    """A listed cluster or sepset has a cell for each row, and a check those of its blocks."""
    tables, messages = cell_counts(scopes, sizes), cell_counts(sepsets, sizes)
    for cluster, listed in storage.listed.items():
        tables[cluster] = listed.row_count
    for cluster, check in storage.checks.items():
        tables[cluster] = check.cells
    for edge, support in storage.supports.items():
        messages[edge] = support.row_count
    once: dict[int, int] = {}
    factors = spared = 0
    for cluster, own in enumerate(terms):
        if cluster in storage.listed or cluster in storage.checks:
            continue
        for _, _, values, _, is_evidence, form in own:
            if shared and id(values) in shared:
                once[id(values)] = values.size
            elif not is_evidence:
                factors += math.prod(form.shape) if form else values.size
        if shared and any(id(t.values) in shared and t.values.size == tables[cluster] for t in own):
            spared += min(tables[cluster], SMALL)
    factors += sum(once.values())
    cells, largest, size = cost_of(tables, messages, wiring.sources, factors, two_passes=two_passes)
    return Cost(cells, largest, size + _row_bytes(storage, wiring) - CELL_BYTES * spared)


def _row_bytes(storage: TableStorage, wiring: Wiring) -> int:
    """Rows and their projections, once for all that share them, and the largest product."""
    kept, working = {}, 0
    for cluster, table in storage.listed.items():
        edges, cells = len(wiring.outgoing[cluster]), _CELLS_PER_PROJECTION * table.row_count
        projections = max(edges, len(table.scope)) + 1
        kept[id(table.rows)] = table.rows.nbytes + CELL_BYTES * cells * projections
        working = max(working, CELL_BYTES * cells * edges)
    return sum(kept.values()) + working
