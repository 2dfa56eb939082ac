"""What a state of the messages says: beliefs, log Z, and how well neighbours agree."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from sepset.independence import reach
from sepset.model import Array, Gaussian, Potential, Table
from sepset.model.potentials import product_over
from sepset.passing.kernel.algebra import Mask
from sepset.passing.kernel.batches import Job
from sepset.passing.kernel.cohorts import Cohort
from sepset.passing.kernel.contraction import Want
from sepset.passing.kernel.network import Network, Site, batches
from sepset.passing.kernel.state import State, by_case
from sepset.passing.storage import WIDE
from sepset.passing.verdict import Verdict

BeliefQuery: TypeAlias = tuple[Site, Sequence[str]]
"""The belief of a cluster or sepset, reduced onto some of its variables."""

_NO_TERMS = np.empty(0)


class BeliefBlock(NamedTuple):
    """A stored column, and its gain, for each member of a batch and each case."""

    stored: Array
    gains: Array


class Survey:
    """Questions, batched once and then answered from any state.

    The answers come in blocks. `layout` has the sites and the mask of each.
    """

    @np.errstate(all="ignore")
    def __init__(self, questions: Sequence[BeliefQuery]) -> None:
        self._questions = questions
        self._keys = [(site.cohort, site.member, site.mask(names)) for site, names in questions]
        asked: dict[tuple[Cohort, int], tuple[Site, set[int]]] = {}
        for (site, _), (cohort, member, mask) in zip(questions, self._keys, strict=True):
            asked.setdefault((cohort, member), (site, set()))[1].add(mask)
        groups: defaultdict[tuple[Cohort, tuple[int, ...]], list[Site]] = defaultdict(list)
        for site, masks in asked.values():
            groups[site.cohort, tuple(sorted(masks))].append(site)
        self._jobs = []
        self.layout: list[tuple[Sequence[Site], Mask]] = []
        for (cohort, wanted), sites in groups.items():
            for batch in batches(sites):
                members = [site.member for site in batch]
                self._jobs.append((Job(cohort, members, tuple(map(Want, wanted))), cohort, members))
                self.layout += [(batch, mask) for mask in wanted]

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        """For each question, its block, and its position among that block's sites."""
        found = {
            (site.cohort, site.member, mask): (block, position)
            for block, (sites, mask) in enumerate(self.layout)
            for position, site in enumerate(sites)
        }
        return [found[key] for key in self._keys]

    @np.errstate(all="ignore")
    def blocks(self, state: State) -> list[BeliefBlock]:
        blocks = []
        for job, cohort, members in self._jobs:
            arithmetic, products = job.compute(state)
            scales = state.binding.numbers(cohort)[1].gains
            for product in products:
                stored, totals = arithmetic.normalise(product)
                gains = arithmetic.log(totals)
                if scales is not None:
                    gains = gains + scales[members].repeat(state.binding.cases)
                blocks.append(BeliefBlock(stored, gains))
        return blocks

    @np.errstate(all="ignore")
    def unscaled(self, state: State) -> list[BeliefBlock]:
        """The blocks up to scale and without gains, which is all that comparing states needs."""
        shares = []
        for job, cohort, _ in self._jobs:
            arithmetic, products = job.compute(state)
            is_plain = arithmetic is cohort.algebra.arithmetic(0)
            shares += products if is_plain else [arithmetic.normalise(p)[0] for p in products]
        return [BeliefBlock(stored, _NO_TERMS) for stored in shares]

    def answers(self, state: State) -> list[tuple[Array, float]]:
        """Each question's stored column and gain, for one case."""
        blocks = [(list(stored.T), gains.tolist()) for stored, gains in self.blocks(state)]
        return [(blocks[block][0][at], blocks[block][1][at]) for block, at in self.places]

    @np.errstate(all="ignore")
    def potentials(
        self, state: State, log_scales: Iterable[float] | None = None
    ) -> list[Potential]:
        """Each over its variables as asked. `log_scales` restore what the messages left out."""
        scales = [0.0] * len(self._questions) if log_scales is None else log_scales
        answers = zip(self._questions, self.answers(state), scales, strict=True)
        return [
            site.potential(names, column, gain + scale if math.isfinite(gain) else 0.0)
            for (site, names), (column, gain), scale in answers
        ]


def cluster_tables(network: Network, state: State, cluster: int) -> list[Table]:
    """The factors and incoming messages whose product is a discrete cluster's belief."""
    listed, terms = network.storage.listed.get(cluster), network.problem.terms[cluster]
    tables: list[Table] = [listed] if listed else [term.table for term in terms if term.scope]
    for outgoing in network.wiring.outgoing[cluster]:
        message = outgoing ^ 1
        column = state.pools[network.pool_of[message]][:, network.slot_of[message]]
        if isinstance(incoming := network.potential(message, column), Table):
            tables.append(incoming)
    return tables


def cluster_belief(
    network: Network, state: State, cluster: int, names: Sequence[str], log_scale: float = 0.0
) -> Potential:
    """A wide one of a parity check is left as a product, since it has no other form."""
    sizes, site = network.problem.model.sizes, network.clusters[cluster]
    if cluster not in network.storage.checks or math.prod([sizes[n] for n in names]) <= WIDE:
        return Survey([(site, names)]).potentials(state, [log_scale])[0]
    tables = cluster_tables(network, state, cluster)
    constants = [term.table for term in network.problem.terms[cluster] if not term.scope]
    whole = product_over({name: sizes[name] for name in site.scope}, [*tables, *constants])
    return whole.scaled(whole.log_scale + log_scale).marginal(names, network.reduction)


def log_totals(sites: Sequence[Site], state: State) -> list[float]:
    """The log of each belief's sum, maximum or integral."""
    return [gain for _, gain in Survey([(site, ()) for site in sites]).answers(state)]


class BetheEstimate:
    """log Z = Σᵢ log Σ βᵢ − Σᵢⱼ log Σ δ(i→j) · δ(j→i)

    This is exact on a calibrated tree, and is the Bethe estimate at a fixed point of any graph.
    """

    def __init__(self, network: Network) -> None:
        sepsets = network.sepset_sites(range(len(network.sepsets)))
        self._surveys = [Survey([(s, ()) for s in sites]) for sites in (network.clusters, sepsets)]
        self._cancels = bool(network.problem.model.continuous)

    def log_z(self, state: State) -> Array:
        clusters, sepsets = ([gains for _, gains in s.blocks(state)] for s in self._surveys)
        return log_ratios(clusters, sepsets, state.binding.cases, cancels=self._cancels)


def log_z(network: Network, state: State) -> float:
    return BetheEstimate(network).log_z(state).item()


def log_ratios(
    above: Sequence[Array], below: Sequence[Array], cases: int, *, cancels: bool
) -> Array:
    """`log_ratio` for each case. Gaussians' terms may be vast and cancel, so no digit is spared."""
    if cases == 1 and (cancels or sum(map(len, above)) < 100):
        return np.array([log_ratio(_listed(above), _listed(below))])
    with np.errstate(all="ignore"):
        totals, divisors = (
            by_case(np.add, np.concatenate([*side, _NO_TERMS], axis=None), cases)
            for side in (above, below)
        )
        return np.where(divisors == -math.inf, -math.inf, totals - divisors)


def _listed(parts: Sequence[Array]) -> list[float]:
    return [term for part in parts for term in part.ravel().tolist()]


def log_ratio(above: Sequence[float], below: Sequence[float] = ()) -> float:
    """Σ above − Σ below. Any zero makes it zero, and otherwise any infinity makes it infinite."""
    for extreme in (-math.inf, math.inf):
        if extreme in above or extreme in below:
            return extreme
    return math.fsum([*above, *[-term for term in below]])


def calibration(network: Network, state: State) -> list[float]:
    """For each edge, how far its two clusters' beliefs about the sepset differ, as a residual."""
    sources = enumerate(network.wiring.sources)
    ends = Survey([(network.clusters[c], network.sepsets[m >> 1]) for m, c in sources])
    views, gaps = ends.answers(state), np.zeros(len(network.sepsets))
    for algebra, sizes, _, messages in network.pools:
        if sizes:
            edges = [message >> 1 for message in messages if not message & 1]
            one, other = (np.array([views[2 * e + way][0] for e in edges]).T for way in (0, 1))
            gaps[edges] = algebra.changes(one, other, math.inf).max(axis=0)
    return list(map(float, gaps))


def judged(verdict: Verdict, network: Network, state: State) -> Verdict:
    """The loop's verdict, unless the beliefs show what no single message did."""
    if verdict.status == "contradiction":
        return verdict
    totals = log_totals(network.clusters, state)
    if -math.inf in totals:
        return Verdict("contradiction", cluster=totals.index(-math.inf))
    if math.inf not in totals:
        return verdict
    model, holders = network.problem.model, network.problem.holders
    names = [name for name in model.sizes if name in model.continuous and name in holders]
    beliefs = Survey([(network.clusters[holders[name][0]], (name,)) for name in names])
    improper = tuple(
        belief.scope[0]
        for belief in beliefs.potentials(state)
        if isinstance(belief, Gaussian) and not belief.is_proper
    )
    infinite = [
        site for site, total in zip(network.clusters, totals, strict=True) if total == math.inf
    ]
    joints = Survey([(site, site.scope) for site in infinite]).potentials(state)
    indefinite = [j for j in joints if isinstance(j, Gaussian) and j.is_indefinite]
    if verdict.status == "not-converged":
        return replace(verdict, improper=improper, indefinite=bool(improper and indefinite))
    # Integrating along a direction that grows can leave what looks like a proper marginal,
    # however far away.
    peakless = {name for joint in indefinite for name in joint.scope}
    unsound = {*improper, *reach(network.problem.model, peakless)}
    improper = tuple([name for name in names if name in unsound]) or infinite[0].scope
    return Verdict("improper", improper=improper, indefinite=bool(indefinite))
