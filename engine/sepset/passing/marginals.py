"""Variables' marginals and log Z, from the messages of a finished run."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from sepset.model import Array, Normal
from sepset.model.cost import SMALL
from sepset.model.potentials import Marginal
from sepset.passing.kernel.algebra import axes_of
from sepset.passing.kernel.network import Network, Site
from sepset.passing.kernel.state import State
from sepset.passing.readout import BeliefBlock, BeliefQuery, BetheEstimate, Survey, log_ratios


class MarginalSurvey:
    """How to read some variables' marginals, worked out once. Each is read at its site."""

    def __init__(
        self, network: Network, sites: Mapping[str, Site], totals: Sequence[Site] = ()
    ) -> None:
        questions = _questions(sites, 16 * SMALL if network.layout.cases == 1 else 0)
        self.survey = Survey([*questions, *[(site, ()) for site in totals]])
        self._layout = []
        for batch, mask in self.survey.layout:
            cohort, axes = batch[0].cohort, axes_of(mask)
            scopes = list(zip(*[site.scope for site in batch], strict=True))
            names, sizes = [scopes[n] for n in axes], tuple([cohort.sizes[n] for n in axes])
            self._layout.append((cohort.algebra, names, sizes))

    @classmethod
    def at_first_holders(cls, network: Network, names: Iterable[str]) -> "MarginalSurvey":
        holders = network.problem.holders
        return cls(network, {n: network.clusters[holders[n][0]] for n in names if n in holders})

    def rows(
        self, blocks: Sequence[BeliefBlock], pins: Mapping[str, int]
    ) -> list[tuple[Sequence[str], Any]]:
        """Variables of one size, and a marginal for each and each case. None is pinned."""
        rows: list[tuple[Sequence[str], Any]] = []
        for (algebra, names, sizes), (stored, _) in zip(self._layout, blocks, strict=True):
            if pins and not pins.keys().isdisjoint([alike[0] for alike in names]):
                sizes = tuple([n for n, of in zip(sizes, names, strict=True) if of[0] not in pins])
                names = [alike for alike in names if alike[0] not in pins]
            if sizes:
                rows += zip(names, algebra.marginals(sizes, stored), strict=True)
        return rows


class FinalReadout:
    """The marginals of the variables `names`, and log Z, from any state.

    Under max-product, all that log Z says is whether it is finite.
    """

    def __init__(self, network: Network, names: Sequence[str]) -> None:
        self._network, self._names = network, dict.fromkeys(names)
        sizes = network.problem.model.sizes
        self._log_loose = {name: math.log(sizes[name]) for name in network.problem.loose}

    @cached_property
    def _reading(self) -> MarginalSurvey:
        return MarginalSurvey.at_first_holders(self._network, self._names)

    @cached_property
    def _estimate(self) -> BetheEstimate:
        return BetheEstimate(self._network)

    def _log_z(
        self, network: Network, state: State, blocks: list[BeliefBlock], gains: Any
    ) -> Array:
        return self._estimate.log_z(state)

    def one(
        self, network: Network, state: State, gains: Array | None = None
    ) -> tuple[dict[str, Marginal], float]:
        """For one case. A belief that can't be normalised is left out."""
        problem, pins = network.problem, state.binding.pins
        model, blocks = problem.model, self._reading.survey.blocks(state)
        found: dict[str, Any] = self._names.copy()
        for names, rows in self._reading.rows(blocks, pins):
            for place, name in enumerate(names):
                found[name] = rows[place]
        if pins or problem.fixed or problem.loose:
            found.update(self._unread(network, pins))
        if model.continuous:
            found = {name: marginal for name, marginal in found.items() if marginal is not None}
        loose = [log for name, log in self._log_loose.items() if name not in pins]
        return found, self._log_z(network, state, blocks, gains).item() + math.fsum(loose)

    @np.errstate(invalid="ignore")
    def many(
        self, network: Network, state: State, gains: Array | None, impossible: Sequence[int]
    ) -> tuple[dict[str, Array], Array]:
        """For discrete cases, a row each. Those that have no assignment get NaN and −inf."""
        cases, blocks = state.binding.cases, self._reading.survey.blocks(state)
        totals = self._log_z(network, state, blocks, gains) + math.fsum(self._log_loose.values())
        totals[list(impossible)] = -math.inf
        found: dict[str, Any] = self._names.copy()
        ones = np.where(totals > -math.inf, 1.0, math.nan)
        for names, rows in self._reading.rows(blocks, {}):
            states = rows.T.reshape(-1, len(names), cases)
            shares = states / (np.add.reduce(states) * ones)
            found.update(zip(names, shares.transpose(1, 2, 0), strict=False))
        found.update({name: np.outer(ones, row) for name, row in self._unread(network, {})})
        return found, totals

    def _unread(self, network: Network, pins: Mapping[str, int]) -> Iterator[tuple[str, Any]]:
        """The marginals that no message is about."""
        problem, names = network.problem, self._names
        sizes = problem.model.sizes
        for name in problem.loose:
            if name in names:
                yield name, np.full(sizes[name], 1 / sizes[name])
        for known in (problem.fixed, pins):
            for name, value in known.items():
                if name in names:
                    size = sizes[name]
                    yield name, _certain(size, int(value)) if size else Normal(float(value), 0.0)


class TreeReadout(FinalReadout):
    """After an exact run on a forest, both come far more cheaply, given each message's gain.

    Z is the total of one belief in each tree, times the gains of all the messages towards it.
    """

    def __init__(
        self,
        network: Network,
        names: Sequence[str],
        sites: Mapping[str, Site],
        trees: Sequence[Mapping[int, int]],
        *,
        calibrated: bool,
    ) -> None:
        """`trees` are searches from their roots. Unless `calibrated`, only roots have totals."""
        super().__init__(network, names)
        wiring, roots, inward = network.wiring, [], []
        # Any question about a table gives its total.
        continuous = network.problem.model.continuous
        asked = {id(site) for name, site in sites.items() if name not in continuous}
        for tree in trees:
            root = next(iter(tree))
            inward += [wiring.messages[link] for link in tree.items() if link[0] != root]
            site = network.clusters[root]
            if calibrated and id(site) not in asked and (outgoing := wiring.outgoing[root]):
                [site] = network.sepset_sites([outgoing[0] >> 1])
                inward.append(outgoing[0])
            roots.append(site)
        self._reading = MarginalSurvey(
            network, sites, [site for site in roots if id(site) not in asked]
        )
        # A Gaussian's total is only in its site's first block, whose mask is empty.
        places: dict[int, tuple[int, int]] = {}
        for block, (batch, _) in enumerate(self._reading.survey.layout):
            for at, site in enumerate(batch):
                places.setdefault(id(site), (block, at))
        self._roots = [places[id(site)] for site in roots]
        self._inward = np.array(inward, dtype=np.intp)
        self._senders = np.array([wiring.sources[message] for message in inward], dtype=np.intp)

    @classmethod
    def of_calibrated(cls, network: Network, names: Sequence[str]) -> "TreeReadout":
        sites = cheapest_sites(network, names, with_sepsets=True)
        return cls(network, names, sites, network.wiring.components, calibrated=True)

    def _log_z(
        self, network: Network, state: State, blocks: list[BeliefBlock], gains: Any
    ) -> Array:
        cases = state.binding.cases
        terms = [blocks[block].gains[at * cases : (at + 1) * cases] for block, at in self._roots]
        if len(self._inward):
            terms.append(gains.take(self._inward, 0))
            terms.append(network.log_scales.take(self._senders).repeat(cases))
        return log_ratios(terms, (), cases, cancels=bool(network.problem.model.continuous))


def cheapest_sites(
    network: Network, names: Iterable[str], *, with_sepsets: bool
) -> dict[str, Site]:
    """On a calibrated tree, any cluster or sepset that holds a variable gives its marginal."""
    sites, sources, small = network.clusters, network.wiring.sources, network.layout.small
    cells = [max(site.cohort.cells, small) for site in sites]
    if with_sepsets and max(cells, default=0) > small:
        ends = enumerate(zip(sources[::2], sources[1::2], strict=True))
        edges = [edge for edge, (one, other) in ends if min(cells[one], cells[other]) > small]
        sepsets = network.sepset_sites(edges)
        sites = sites + sepsets
        cells += [max(site.cohort.cells, small) for site in sepsets]
    dearest_first = sorted(range(len(sites)), key=cells.__getitem__, reverse=True)
    found = {name: sites[position] for position in dearest_first for name in sites[position].scope}
    return {name: found[name] for name in names if name in found}


def _certain(size: int, state: int) -> Array:
    marginal = np.zeros(size)
    marginal[state] = 1.0
    return marginal


def _questions(sites: Mapping[str, Site], largest_joint: int) -> list[BeliefQuery]:
    """For one case, a small joint table gives its marginals faster than a question for each."""
    asked: dict[int, tuple[Site, list[str]]] = {}
    for name, site in sites.items():
        asked.setdefault(id(site), (site, []))[1].append(name)
    questions: list[BeliefQuery] = []
    for site, names in asked.values():
        cohort, cells = site.cohort, site.cohort.cells
        if cells > largest_joint:
            cells = math.prod([cohort.sizes[site.scope.index(name)] for name in names])
        if cohort.is_dense and not cohort.algebra.continuous and cells <= largest_joint:
            questions.append((site, names))
        else:
            questions += [(site, [name]) for name in names]
    return questions
