"""On a forest, the messages that a few targets need: towards one, and from there to the others."""

from collections.abc import Iterable, Mapping, Sequence

from sepset.model.search import spanning_trees
from sepset.passing.barren import summing_away
from sepset.passing.kernel.network import Network
from sepset.passing.marginals import TreeReadout, cheapest_sites
from sepset.passing.schedules import Wave, one_pass


class Shortcut:
    """Every message towards a root is needed for Z, unless it is known to be the constant 1.

    Which are known depends on each case's evidence. So where variables can be pinned, every
    cluster has a wave of its own, which can be left out.
    """

    def __init__(self, network: Network, targets: Sequence[str]) -> None:
        wiring, sites = network.wiring, cheapest_sites(network, targets, with_sepsets=False)
        position = {id(site): cluster for cluster, site in enumerate(network.clusters)}
        homes = [position[id(site)] for site in sites.values()]
        trees = list(spanning_trees([*homes, *position.values()], wiring.neighbours.__getitem__))
        self.readout = TreeReadout(network, targets, sites, trees, calibrated=False)
        self._parents = {cluster: parent for tree in trees for cluster, parent in tree.items()}
        outward, reached = list(self._parents), self._above(homes, set())
        waves = one_pass(wiring, outward[::-1])
        if network.layout.pinnable:
            waves = [[message] for wave in waves for message in wave]
        self._inward = [(wiring.sources[wave[0]], Wave(wave)) for wave in waves if wave]
        waves = [[m for m in w if wiring.target(m) in reached] for w in one_pass(wiring, outward)]
        self._outward = [Wave(wave) for wave in waves if wave]
        self._tops = {name: c for c in outward[::-1] for name in network.clusters[c].scope}

    def always_sending(self, network: Network) -> set[int]:
        """The clusters whose messages may not be 1, whatever the evidence."""
        if not network.layout.pinnable:
            return set(self._parents)
        return self._above([c for c in self._parents if not self._sums_away(network, c)], set())

    def waves(
        self, network: Network, always: set[int], evidence: Mapping[str, object]
    ) -> list[Wave]:
        """Evidence tells in the highest cluster that has its variable, or from its inlet up."""
        told = [self._tops[name] for name in evidence if name in self._tops]
        if inlets := network.problem.inlets:
            told += [inlets[name] for name in evidence if name in inlets]
        sending = self._above(told, always.copy())
        return [wave for sender, wave in self._inward if sender in sending] + self._outward

    def _above(self, clusters: Iterable[int], found: set[int]) -> set[int]:
        """Add these clusters, and all on the way to their roots."""
        for cluster in clusters:
            while cluster not in found:
                found.add(cluster)
                cluster = self._parents[cluster]
        return found

    def _sums_away(self, network: Network, cluster: int) -> bool:
        """Whether its factors are just the distributions of the variables that its parent lacks."""
        problem, parent = network.problem, self._parents[cluster]
        terms = problem.terms[cluster]
        if parent == cluster or network.log_scales[cluster] or any(t.is_evidence for t in terms):
            return False
        sepset = problem.sepsets[network.wiring.messages[cluster, parent] >> 1]
        factors = [problem.model.factors_by_name[term.name] for term in terms]
        gone = set(problem.scopes[cluster]).difference(sepset)
        return len(summing_away(factors, gone.__contains__)) == len(factors) == len(gone)
