"""A problem, compiled once, and then run on any evidence that it has room for."""

import math
from collections.abc import Generator, Mapping, Sequence
from copy import copy
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sepset.model import AnyFactor, Array, Model
from sepset.model.potentials import Marginal
from sepset.passing.answers import Answers, ExpectedCounts
from sepset.passing.cases import Cases
from sepset.passing.counts import FactorCounter
from sepset.passing.decoding import Assignment, decode
from sepset.passing.inlets import Inlets
from sepset.passing.itinerary import Itinerary
from sepset.passing.kernel.network import Arrangement, Network
from sepset.passing.kernel.state import CaseShelf, State
from sepset.passing.likeliest import ChosenStates, Likeliest, feasibility
from sepset.passing.loop import Run
from sepset.passing.marginals import FinalReadout, TreeReadout
from sepset.passing.options import Options
from sepset.passing.problem import Problem, observed_states
from sepset.passing.readout import judged
from sepset.passing.result import Result
from sepset.passing.rounding import imprecise_variables
from sepset.passing.slices import Progress
from sepset.passing.targets import Shortcut
from sepset.passing.verdict import Verdict

_LN10 = math.log(10)
_CELLS_PER_COHORT = 1 << 17
"""A chunk of cases with this much arithmetic for each cohort's calls gains nothing by growing."""
_QUEUE = 6
_TIE = 1e-9


class _Ended(NamedTuple):
    """A chunk of cases, each as it was when it ended. `log_weights` came out of their evidence."""

    state: State
    gains: Array | None
    log_weights: Array
    status: NDArray[np.str_]
    sweeps: NDArray[np.intp]


class RunPlan:
    """Unless it is `reused`, it keeps nothing that only a second run would need."""

    def __init__(
        self,
        problem: Problem,
        options: Options,
        layout: Arrangement | None = None,
        *,
        reused: bool = False,
    ) -> None:
        problem.require_within(options.memory, two_passes=options.allows_two_passes)
        self.options, self._reused = options, reused
        self.network = network = Network(problem, options.reduction, layout)
        self.itinerary = Itinerary(network, options, reused=reused)
        self._inlets, self.feasible = Inlets(network), feasibility(network, options)
        self._maximised = options.reduction == "max"
        is_spared = options.spares_the_rest(problem.model)
        self._names = (options.targets or ()) if is_spared else tuple(problem.model.sizes)
        self._shortcut = None
        if is_spared and self._is_exact and self.itinerary.one_sweep and options.root is None:
            self._shortcut = Shortcut(network, self._names)
        self._tallies: dict[tuple[str, ...], FactorCounter] = {}

    def with_model(self, model: Model) -> "RunPlan | None":
        """For other numbers, and other evidence of the same kinds. None if it takes a new plan."""
        problem = self.network.problem
        was = problem.model
        is_alike = model.variables is was.variables and model.factors is was.factors
        if is_alike and model.evidence == was.evidence:
            return self
        if not problem.fits(model):
            return None
        if not (network := self.network.with_problem(problem.with_model(model))):
            return None
        plan = copy(self)
        plan.network, plan.feasible = network, feasibility(network, self.options)
        for stale in ("_likeliest", "_always_sending"):
            vars(plan).pop(stale, None)
        return plan

    @cached_property
    def cells_per_cluster(self) -> float:
        clusters = self.network.clusters
        return sum([site.cohort.frame.cells for site in clusters]) / max(len(clusters), 1)

    @cached_property
    def chunk(self) -> int:
        """How many cases to take at once. If they end one by one, more are kept waiting."""
        queued = _QUEUE if self.feasible and self.itinerary.repeats else 1
        return min(self._room, queued * self._abreast)

    @cached_property
    def _room(self) -> int:
        """Cases that may end one by one are held while they wait, run and are set aside."""
        problem, one_sweep = self.network.problem, self.itinerary.one_sweep
        run = problem.cost.bytes if one_sweep else 2 * problem.cost_when(two_passes=False).bytes
        per_case = run + 48 * sum(problem.model.sizes.values()) + 1
        return max(1, self.options.memory // per_case)

    @cached_property
    def _abreast(self) -> int:
        """How many cases to run at once."""
        network = self.network
        cohorts = len({site.cohort for site in network.clusters})
        cells = int(self.cells_per_cluster * len(network.clusters))
        return min(self._room, max(16, _CELLS_PER_COHORT * cohorts // max(cells, 64)))

    def solving(self, model: Model | None = None) -> Generator[Progress, None, Result]:
        """One case: the plan's own model, or that model with evidence for the inlets and pins."""
        network = self.network
        model = model or network.problem.model
        state = network.initial_state(1, observed_states(model) if network.layout.pinnable else {})
        log_weight = self._inlets.load_evidence(state, model)
        run = self._run(state, model.evidence)
        try:
            while run.verdict is None:
                yield _progress(run)
                run.step()
        finally:
            run.end_schedule()
        return self._result(run, run.verdict, model, log_weight)

    def answering(self, model: Model, cases: Cases) -> Generator[Progress, None, Answers]:
        """A chunk of discrete cases, with a column for each inlet."""
        ended = yield from self._running(model, cases)
        marginals, totals = self._read(ended)
        status = np.where(totals > -math.inf, ended.status, "contradiction")
        if not self._maximised:
            return Answers(model, status, marginals, totals / _LN10, None, None, ended.sweeps)
        chosen, logs = self._evident_best(ended.state, ended.status, ended.log_weights)
        for case in np.flatnonzero(np.isnan(logs) & (totals > -math.inf)).tolist():
            yield Progress(0, 0, 0, None)
            observed = model.observe(cases.evidence(model, case))
            best = decode(*_settled(self.network, ended.state.of_cases(np.array([case])), observed))
            chosen[:, case] = [v.states.index(best.states[v.name]) for v in model.variables]
            logs[case] = best.log10_value * _LN10
        status = np.where((logs == -math.inf) & (status == "converged"), "infeasible", status)
        chosen[:, totals == -math.inf], logs[totals == -math.inf] = -1, -math.inf
        states = dict(zip(model.sizes, chosen, strict=True))
        return Answers(model, status, marginals, None, states, logs / _LN10, ended.sweeps)

    def counting(
        self, model: Model, cases: Cases, weights: Array, factors: Sequence[AnyFactor]
    ) -> Generator[Progress, None, ExpectedCounts]:
        ended = yield from self._running(model, cases)
        _, totals = self._read(ended)
        if (names := tuple([factor.name for factor in factors])) not in self._tallies:
            self._tallies[names] = FactorCounter(self.network, factors)
        possible = totals > -math.inf
        tables = self._tallies[names].tables(self.network, ended.state, weights * possible)
        status = np.where(possible, ended.status, "contradiction")
        return ExpectedCounts(tables, totals / _LN10, status)

    @property
    def _is_exact(self) -> bool:
        """Whether every run that finds no contradiction ends with each message's final gain."""
        is_legal_forest = self.network.wiring.is_forest and not self.network.problem.findings
        return is_legal_forest and self.itinerary.can_finish

    @cached_property
    def _readout(self) -> FinalReadout:
        """For a run that ends exact."""
        if self._shortcut:
            return self._shortcut.readout
        if self._is_exact:
            return TreeReadout.of_calibrated(self.network, self._names)
        return self._any_readout

    @cached_property
    def _any_readout(self) -> FinalReadout:
        return FinalReadout(self.network, self._names)

    @cached_property
    def _likeliest(self) -> Likeliest:
        return Likeliest(self.network)

    @cached_property
    def _always_sending(self) -> set[int]:
        return self._shortcut.always_sending(self.network) if self._shortcut else set()

    def _run(self, state: State, evidence: Mapping[str, object] | None = None) -> Run:
        """One case has its `evidence`. Many have none here, and report no residuals."""
        network, shortcut = self.network, self._shortcut
        only = shortcut.waves(network, self._always_sending, evidence or {}) if shortcut else None
        run = Run(network, self.itinerary, state, only=only, feasible=self.feasible)
        run.reports_residuals = evidence is not None
        cases = state.binding.cases
        if isinstance(self._readout, TreeReadout) and (cases == 1 or self.itinerary.one_sweep):
            run.gains = np.zeros((len(network.wiring.sources), cases))
        return run

    def _running(self, model: Model, cases: Cases) -> Generator[Progress, None, _Ended]:
        """After each sweep, the cases that have ended are set aside, and any that wait step in."""
        whole = self.network.initial_state(len(cases))
        log_weights = self._inlets.load_cases(whole, model, cases)
        going, waiting = np.split(np.arange(len(cases)), [self._abreast])
        run, starts = self._run(whole.of_cases(going) if len(waiting) else whole), 0 * going
        status, sweeps = np.empty(len(cases), "U13"), np.zeros(len(cases), np.intp)
        shelf = None
        while True:
            if run.verdict is None:
                yield _progress(run)
                if not (run.step()[0].ends_sweep or run.verdict) or not run.verdicts:
                    continue
            state, ended = run.state, np.array(list(run.verdicts))
            status[going[ended]] = [verdict.status for verdict in run.verdicts.values()]
            sweeps[going[ended]] = len(run.sweep_ends) - starts[ended]
            if state is not whole or not run.verdict:
                shelf = shelf or CaseShelf(whole, self.network.inlets)
                shelf.put(going[ended], state, ended)
            if run.verdict and not len(waiting):
                gains = run.gains if np.isin(status, ("exact", "contradiction")).all() else None
                return _Ended(shelf.whole() if shelf else whole, gains, log_weights, status, sweeps)
            (joining, waiting), (taken, left) = (
                np.split(waiting, [len(ended)]),
                np.split(ended, [len(waiting)]),
            )
            if shelf and len(joining):
                shelf.load(joining, state, taken)
                going[taken], starts[taken] = joining, len(run.sweep_ends)
            if len(left):
                others = np.delete(np.arange(len(going)), left)
                state, going, starts = state.of_cases(others), going[others], starts[others]
            if run.verdict:
                run, starts = self._run(state), 0 * going
            else:
                run.carry_on(state, starts=starts.tolist())

    def _read(self, ended: _Ended) -> tuple[dict[str, Array], Array]:
        readout = self._any_readout if ended.gains is None else self._readout
        impossible = np.flatnonzero(ended.status == "contradiction").tolist()
        marginals, totals = readout.many(self.network, ended.state, ended.gains, impossible)
        return marginals, totals + ended.log_weights

    def _evident_best(
        self, state: State, status: NDArray[np.str_], log_weights: Array | float
    ) -> tuple[ChosenStates, Array]:
        """Each variable's own best state, and the log of their product.

        That is NaN where it takes decoding: for ties, or messages that have not come to agree.
        """
        likeliest, is_exact = self._likeliest, self.itinerary.can_finish
        chosen, is_clear = likeliest.states(
            state, _TIE + (0 if is_exact else 1e3) * self.options.tolerance
        )
        logs = likeliest.logs(chosen) + self._inlets.logs_at(state, likeliest.rank, chosen)
        agree = (status == "exact") | (
            (status == "converged") & (not self.network.problem.findings)
        )
        is_evident = (status == "feasible") | (agree & is_clear & (logs > -math.inf))
        return chosen, np.where(is_evident, logs + log_weights, math.nan)

    def _best(self, state: State, verdict: Verdict, model: Model, log_weight: float) -> Assignment:
        if verdict.status == "feasible" or (self._reused and not model.continuous):
            chosen, [log] = self._evident_best(state, np.array([verdict.status]), log_weight)
            if not math.isnan(log):
                pairs = zip(model.variables, chosen[:, 0].tolist(), strict=True)
                return Assignment({v.name: v.states[at] for v, at in pairs}, float(log) / _LN10)
        return decode(*_settled(self.network, state, model))

    def _result(self, run: Run, verdict: Verdict, model: Model, log_weight: float) -> Result:
        network, state, maximised = self.network, run.state, self._maximised
        marginals, total = dict[str, Marginal](), -math.inf
        if verdict.status != "contradiction":
            readout = self._readout if verdict.status == "exact" else self._any_readout
            marginals, total = readout.one(network, state, run.gains)
            total += log_weight
            if not math.isfinite(total):
                verdict = judged(verdict, network, state)
                if verdict.improper and readout is not self._any_readout:
                    # Read from the clusters that were judged, each has a marginal or else is named.
                    marginals, _ = self._any_readout.one(network, state)
                for name in verdict.improper:
                    marginals.pop(name, None)
        if verdict.status == "contradiction":
            marginals = {}
        best = None
        if maximised and verdict.status != "contradiction" and not verdict.improper:
            best = self._best(state, verdict, model, log_weight)
            if best.log10_value == -math.inf:
                verdict = verdict.with_impossible_assignment()
        if model.continuous and verdict.status in ("exact", "converged"):
            doubted = imprecise_variables(model, marginals, total, maximised=maximised)
            verdict = verdict.with_imprecise(doubted)
        return Result(
            verdict,
            marginals,
            log10_z=None if maximised else total / _LN10,
            map=best.states if best else None,
            log10_map=best.log10_value if best else total / _LN10 if maximised else None,
            sweeps=len(run.sweep_ends) or int(run.count > 0),
            messages=run.count,
            residuals=tuple(run.residuals),
            model=model,
            findings=network.problem.findings,
            _settle=partial(_settled, network, state, model),
        )


def _progress(run: Run) -> Progress:
    residuals = run.residuals
    return Progress(run.count, run.per_sweep, len(residuals), residuals[-1] if residuals else None)


def _settled(network: Network, state: State, model: Model) -> tuple[Network, State]:
    """One case's messages, on a network that has its evidence among its terms."""
    if not (network.inlets or state.binding.pins or state.binding.twins):
        return network, state
    plain = Network(network.problem.settled(model, state.binding.pins), network.reduction)
    settled = plain.initial_state()
    for pool, (_, _, _, messages) in enumerate(plain.pools):
        settled.depths[pool] = math.inf
        for slot, message in enumerate(messages):
            column = state.pools[network.pool_of[message]][:, network.slot_of[message]]
            settled.pools[pool][:, slot] = plain.column_from(network, message, column)
    return plain, settled
