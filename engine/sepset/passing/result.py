"""The answer to `solve`, and how it prints."""

from collections.abc import Callable, Generator, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from sepset.checks.findings import Finding
from sepset.errors import ModelError
from sepset.model import Model, Normal, Potential, Table
from sepset.model.arguments import plain_arguments
from sepset.model.names import require_distinct
from sepset.model.potentials import Legend, Marginal, with_legend
from sepset.passing.kernel.network import Network, Site
from sepset.passing.kernel.state import State
from sepset.passing.readout import Survey, calibration, cluster_belief
from sepset.passing.slices import Progress
from sepset.passing.verdict import Status, Verdict
from sepset.text.reprs import ShownDict, ShownTuple, clipped, tabled
from sepset.text.wording import counted, listed, written_mean, written_probability

_MOST_ROWS, _FIRST_ROWS = 40, 16
"""A result prints whole, or else only begins."""
_STATES_SHOWN, _FINDINGS_SHOWN = 9, 3
_LONGEST_NAME, _LONGEST_STATE, _LONGEST_HEADLINE = 32, 16, 300
MIXED_JOINT = "A joint can't mix discrete and continuous variables."


@tabled
@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The answers of a finished run.

    Nothing here is exact unless the `status` says so. `marginals` leaves out a belief that can't be
    normalised: all of them after a contradiction. Max-product gives max-marginals, `map` and
    `log10_map`. Sum-product gives `log10_z`, which is −inf for a contradiction and +inf for an
    improper model. `model` has all of the evidence, and `findings` are the ways in which the graph
    breaks running intersection.
    """

    verdict: Verdict
    marginals: Mapping[str, Marginal]
    log10_z: float | None
    map: Mapping[str, str | float] | None
    log10_map: float | None
    sweeps: int
    messages: int
    residuals: Sequence[float]
    model: Model
    findings: tuple[Finding, ...]
    _settle: Callable[[], tuple[Network, State]] | None
    """Gives the final messages, on a network with the evidence among its terms.

    A subclass that answers from other results has none.
    """

    def __post_init__(self) -> None:
        best = None if self.map is None else ShownDict(self.map)
        residuals = ShownTuple(self.residuals)
        vars(self).update(marginals=ShownDict(self.marginals), map=best, residuals=residuals)

    @property
    def status(self) -> Status:
        return self.verdict.status

    @cached_property
    def _settled(self) -> tuple[Network, State]:
        assert self._settle
        return self._settle()

    @property
    def _network(self) -> Network:
        return self._settled[0]

    @property
    def _state(self) -> State:
        return self._settled[1]

    @cached_property
    def clusters(self) -> Mapping[str, tuple[str, ...]]:
        """Each cluster's scope. The default tree leaves out observed and unused variables."""
        problem = self._network.problem
        return ShownDict(zip(problem.names, map(tuple, problem.scopes), strict=True))

    @plain_arguments
    def cluster_belief(self, cluster: str) -> Potential:
        position = self._network.problem.position(cluster)
        scope = self._network.problem.scopes[position]
        if position in self._network.storage.checks:
            belief = cluster_belief(self._network, self._state, position, scope).normalised()
        else:
            belief = self._belief(self._network.clusters[position], scope)
        return self._labelled(belief)

    @plain_arguments
    def sepset_belief(self, one: str, other: str) -> Potential:
        edge = self._network.problem.message(one, other) >> 1
        [site] = self._network.sepset_sites([edge])
        return self._labelled(self._belief(site, self._network.problem.sepsets[edge]))

    def joint(self, *variables: Hashable) -> Potential:
        """The belief about variables that share a cluster, as those of any one factor do.

        An observed continuous variable has no density, and is left out.
        """
        problem, sizes = self._network.problem, self.model.sizes
        names = self._joint_names(variables)
        held = [name for name in names if name in problem.holders]
        belief = self._belief(self._site_of(held), held) if held else Table((), np.zeros(()))
        for name in names:
            if name in problem.holders or name in self.model.continuous:
                continue
            if not isinstance(belief, Table):
                raise ModelError(MIXED_JOINT)
            logs = np.full(sizes[name], -np.inf if name in problem.fixed else -np.log(sizes[name]))
            if name in problem.fixed:
                logs[int(problem.fixed[name])] = 0.0
            belief = Table((*belief.scope, name), belief.logs[..., None] + logs)
        return self._labelled(belief.reordered([name for name in names if name in belief.scope]))

    def joining(self, *scopes: Sequence[Hashable]) -> Generator[Progress, None, list[Potential]]:
        """Several joints, in slices. After conditioning, they take no longer than one does."""
        yield from ()
        return [self.joint(*scope) for scope in scopes]

    def calibration(self) -> dict[tuple[str, str], float]:
        """For each edge, how far its two clusters disagree about the sepset, as a residual."""
        ends = [self._network.problem.names[source] for source in self._network.wiring.sources]
        edges = zip(ends[::2], ends[1::2], strict=True)
        return ShownDict(zip(edges, calibration(self._network, self._state), strict=True))

    def _labelled(self, belief: Potential) -> Potential:
        legend = belief_legend(self.model, self.verdict, is_max=self.log10_z is None)
        return with_legend(belief, legend)

    def _joint_names(self, variables: Sequence[Hashable]) -> list[str]:
        names = [self.model.variable(name).name for name in variables]
        require_distinct(names, "The joint", "variable")
        return names

    def _site_of(self, names: Sequence[str]) -> Site:
        """The rarest variable has the fewest clusters to look through."""
        holders = min([self._network.problem.holders[name] for name in names], key=len)
        for cluster in holders:
            if set(names).issubset(self._network.clusters[cluster].scope):
                return self._network.clusters[cluster]
        raise ModelError(f"No cluster of this graph holds all of {listed(names)}.")

    def _belief(self, site: Site, names: Sequence[str]) -> Potential:
        [(column, _)] = Survey([(site, names)]).answers(self._state)
        with np.errstate(all="ignore"):
            return site.potential(names, column, 0.0)

    def __repr__(self) -> str:
        rows = self._rows()
        width = max((len(name) for name, _ in rows), default=0)
        return "\n".join([*self.headlines(), *(f"{name:<{width}}  {text}" for name, text in rows)])

    def headlines(self) -> list[str]:
        """How the run ended, and the first findings."""
        headline, sign = self.verdict.describe(), "=" if self.status == "exact" else "≈"
        if self.map is not None:
            noun = "The most probable assignment" if self.status == "exact" else "The best guess"
            if not self.verdict.infeasible:
                headline += f" {noun} has log10 value {self.log10_map:.6g}."
        elif self.log10_z is not None and np.isfinite(self.log10_z):
            headline += f" log10 Z {sign} {round(self.log10_z, 12) + 0.0:.6g}"
        lines = [headline, *(finding.describe() for finding in self.findings[:_FINDINGS_SHOWN])]
        if hidden := len(self.findings[_FINDINGS_SHOWN:]):
            lines.append(f"And {counted(hidden, 'more finding')}.")
        return [clipped(line, _LONGEST_HEADLINE) for line in lines]

    def _rows(self) -> list[tuple[str, str]]:
        is_long = len(self.marginals) > _MOST_ROWS
        names = list(islice(self.marginals, _FIRST_ROWS if is_long else None))
        rows = [(clipped(name, _LONGEST_NAME), self._summary(name)) for name in names]
        hidden = len(self.marginals) - len(names)
        return [*rows, ("…", f"{hidden:,} more")] if hidden else rows

    def _summary(self, name: str) -> str:
        marginal = self.marginals[name]
        if self.map is not None:
            return clipped(written_choice(self.map[name], marginal))
        if isinstance(marginal, Normal):
            mean = written_mean(marginal.mean, marginal.deviation)
            return f"mean {mean}, variance {marginal.variance:.6g}"
        states = self.model.variable(name).states[:_STATES_SHOWN]
        cells = [
            f"{clipped(state, _LONGEST_STATE)}: {written_probability(p)}"
            for state, p in zip(states, marginal, strict=False)
        ]
        return "  ".join(cells + ["…"] * (len(marginal) > len(states)))


@dataclass(frozen=True, eq=False, repr=False)
class TargetedResult(Result):
    """It has only some marginals. Whatever else is asked of it needs the messages left out."""

    _solve_in_full: Callable[[], Result]

    @cached_property
    def _in_full(self) -> Result:
        return self._solve_in_full()

    @cached_property
    def clusters(self) -> Mapping[str, tuple[str, ...]]:
        return self._in_full.clusters

    def cluster_belief(self, cluster: str) -> Potential:
        return self._in_full.cluster_belief(cluster)

    def sepset_belief(self, one: str, other: str) -> Potential:
        return self._in_full.sepset_belief(one, other)

    def joint(self, *variables: Hashable) -> Potential:
        return self._in_full.joint(*variables)

    def joining(self, *scopes: Sequence[Hashable]) -> Generator[Progress, None, list[Potential]]:
        return self._in_full.joining(*scopes)

    def calibration(self) -> dict[tuple[str, str], float]:
        return self._in_full.calibration()


def belief_legend(model: Model, verdict: Verdict | None, *, is_max: bool = False) -> Legend:
    """What a belief is, and what it is worth. In mid-run there is no verdict."""
    worth = verdict.describe() if verdict else "The run has not ended."
    caption = f"{'A max-marginal, up to scale' if is_max else 'A belief'}. {worth}"
    is_exact = verdict is not None and verdict.status == "exact"
    return Legend(
        model.variables_by_name, caption, "max-marginal" if is_max else "probability", is_exact
    )


def written_choice(best: str | float, marginal: Marginal | None) -> str:
    """A variable's part of an assignment: a state, or a value with the digits that it deserves."""
    if isinstance(best, str):
        return best
    return written_mean(best, marginal.deviation if isinstance(marginal, Normal) else 0)
