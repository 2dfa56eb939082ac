"""From a model to its junction tree, one elimination at a time."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from sepset.builders.elimination import Elimination, InteractionGraph
from sepset.builders.junction_tree import clique_tree, numbered
from sepset.model import ClusterGraph, Model, plain
from sepset.model.arguments import plain_arguments
from sepset.model.cost import cell_count
from sepset.text.reprs import brief


@brief
@dataclass(frozen=True)
class Triangulation:
    """The eliminations so far. Every move returns a new one, so going back is keeping the old.

    `known` variables are left out from the start, as their values have been put into the tables.
    Heuristics leave those of the `query` until last.

    >>> from sepset import Factor, Variable
    >>> sides = [Factor(side, side, [1, 1, 1, 1]) for side in ("AB", "BC", "CD", "DA")]
    >>> square = Triangulation(Model(map(Variable, "ABCD"), sides)).eliminate("B").finish()
    >>> square.fill_edges, square.cliques, square.cells
    ([('A', 'C')], [('B', 'A', 'C'), ('A', 'C', 'D')], 16)
    """

    model: Model
    steps: tuple[Elimination, ...] = ()
    known: frozenset[str] = frozenset()
    query: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        plain.instance(self.model, Model, "The model")

    @cached_property
    def _scopes(self) -> list[list[str]]:
        return [[n for n in factor.scope if n not in self.known] for factor in self.model.factors]

    @property
    def edges(self) -> list[tuple[str, str]]:
        """The variables that share a factor. For a Bayesian network this is the moral graph."""
        rank = {name: position for position, name in enumerate(self.model.sizes)}
        scopes = (sorted(scope, key=rank.__getitem__) for scope in self._scopes)
        return list(dict.fromkeys(pair for scope in scopes for pair in combinations(scope, 2)))

    @property
    def moral_edges(self) -> list[tuple[str, str]]:
        """Those of the `edges` that are only there to join two parents of one child."""
        direct = {
            frozenset(pair)
            for factor in self.model.factors
            for pair in combinations(factor.scope, 2)
            if factor.child in (None, *pair)
        }
        return [pair for pair in self.edges if frozenset(pair) not in direct]

    @property
    def fill_edges(self) -> list[tuple[str, str]]:
        return [edge for step in self.steps for edge in step.fill]

    @property
    def remaining(self) -> list[str]:
        gone = self.known.union([step.variable for step in self.steps])
        return [name for name in self.model.sizes if name not in gone]

    @property
    def cliques(self) -> list[tuple[str, ...]]:
        """The maximal ones so far. One that is not maximal is what an earlier step left behind."""
        left = {frozenset(step.neighbours) for step in self.steps}
        return [step.clique for step in self.steps if frozenset(step.clique) not in left]

    @property
    def cells(self) -> int:
        """The total size of the cliques' tables."""
        sizes = self.model.sizes
        return sum(cell_count([sizes[name] for name in clique]) for clique in self.cliques)

    @plain_arguments
    def eliminate(self, variable: str) -> "Triangulation":
        return replace(self, steps=(*self.steps, self.graph().eliminate(variable)))

    @plain_arguments
    def suggest(self, heuristic: str = "min-fill") -> str | None:
        """The variable that a heuristic would take next, if any is left."""
        graph = self.graph(heuristic)
        return graph.best() if graph.neighbours else None

    @plain_arguments
    def finish(self, heuristic: str = "min-fill") -> "Triangulation":
        return replace(self, steps=(*self.steps, *self.graph(heuristic).eliminations()))

    @plain_arguments
    def at(self, count: int) -> "Triangulation":
        """As it stood after this many eliminations."""
        return replace(self, steps=self.steps[: max(count, 0)])

    def junction_tree(self) -> ClusterGraph:
        """The tree of the cliques. Min-fill eliminates any variables that remain."""
        tree = numbered(self.model, clique_tree(self.finish().steps, self._scopes))
        return tree if self.known else tree.vouched_for(self.model.outline)

    def graph(self, heuristic: str = "min-fill") -> InteractionGraph:
        """What is left, as a new graph that may be taken further."""
        sizes = {name: size for name, size in self.model.sizes.items() if name not in self.known}
        graph = InteractionGraph(sizes, self._scopes, heuristic, dict.fromkeys(self.query, 1))
        for step in self.steps:
            graph.eliminate(step.variable)
        return graph
