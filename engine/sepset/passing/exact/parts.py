"""Solve each part of a route, and put the answers together in the whole model's terms."""

import math
from collections.abc import Generator, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sepset.model import Array, Model, Potential, Table
from sepset.model.names import require_distinct
from sepset.model.narrowing import Narrowed
from sepset.model.potentials import Marginal
from sepset.passing.exact.route import ExactRoute
from sepset.passing.kernel.network import Network
from sepset.passing.kernel.state import State
from sepset.passing.options import Options
from sepset.passing.plan import RunPlan
from sepset.passing.problem import on_junction_tree
from sepset.passing.result import Result
from sepset.passing.slices import Progress, finished, relayed
from sepset.passing.verdict import Verdict
from sepset.text.wording import counted

_LN10 = math.log(10)


@dataclass(frozen=True, eq=False, repr=False)
class RoutedResult(Result):
    """A result that came by a `route`. `part_logs` are the log of each part's Z, or of its peak.

    What it says of clusters is of the whole model's own tree, which is solved when asked about.
    """

    route: ExactRoute
    part_logs: Sequence[float]
    _options: Options
    _only_part: Result | None

    def solving_part(self, part: Narrowed) -> Generator[Progress, None, Result]:
        """One of the route's parts, with its messages. With a cutset, they have not been kept."""
        return self._only_part or (yield from _solving(self.route, part, self._options))

    def joint(self, *variables: Hashable) -> Potential:
        """As for any result, but with a cutset it takes as long again."""
        names, whole = [self.model.variable(name).name for name in variables], self.route.narrowed
        require_distinct(names, "The joint", "variable")
        if self.status != "exact" or not all(name in whole.kept for name in names):
            return super().joint(*names)
        plus = np.maximum if self._options.reduction == "max" else np.logaddexp
        logs: Array = np.asarray(-math.inf)
        for part, log in zip(self.route.parts(), self.part_logs, strict=True):
            if log > -math.inf:
                free = [name for name in names if name not in part.fixed]
                belief = finished(self.solving_part(part)).joint(*free)
                assert isinstance(belief, Table)
                share = belief.marginal((), self._options.reduction).log_total
                wide = part.widened_table(belief, names)
                logs = plus(logs, wide.logs + (wide.log_scale + log - share))
        return Table(tuple(names), logs).normalised()


def following(route: ExactRoute, options: Options) -> Generator[Progress, None, Result]:
    """The whole model's result. Only one part's messages are held at a time."""
    options = replace(options, targets=None, stop="converged")
    whole, total, only = route.narrowed.whole, _Total(route, options.reduction == "max"), None
    for done, part in enumerate(route.parts()):
        report = partial(_progress, route, done)
        yield report(Progress())
        result = yield from relayed(_solving(route, part, options), report)
        if part.model is whole:
            return result
        total.add(part, result)
        only = None if route.cutset else result
        del result
    return RoutedResult(
        total.verdict,
        total.marginals(whole),
        log10_z=None if total.maximised else total.log / _LN10,
        map=total.best,
        log10_map=total.log / _LN10 if total.maximised else None,
        sweeps=1,
        messages=total.messages,
        residuals=(),
        model=whole,
        findings=(),
        _settle=partial(_on_its_own_tree, whole, options),
        route=route,
        part_logs=total.logs,
        _options=options,
        _only_part=only,
    )


class _Total:
    """p(x) = Σ Z(c) p(x | c) / Σ Z(c) over the parts c so far. Under max-product, each Σ is a max.

    Continuous variables share no factor with a cutset, so every part says the same of them.
    """

    def __init__(self, route: ExactRoute, maximised: bool) -> None:
        self._is_split, self.maximised = bool(route.cutset), maximised
        self.verdict, self.messages = Verdict("contradiction"), 0
        self.logs: list[float] = []
        self.log = -math.inf
        self.best: Mapping[str, str | float] | None = None
        self._sums: dict[str, Array] = {}
        self._normals: dict[str, Marginal] = {}

    def add(self, part: Narrowed, result: Result) -> None:
        log10 = result.log10_map if self.maximised else result.log10_z
        assert log10 is not None
        self.logs.append(log := log10 * _LN10 + part.log_scale)
        self.messages += result.messages
        if result.status == "contradiction":
            return
        self.verdict, before = result.verdict, self.log
        self.log = max(before, log) if self.maximised else float(np.logaddexp(before, log))
        self._normals = {n: m for n, m in result.marginals.items() if n not in part.kept}
        if self.maximised and log > before and not result.verdict.improper:
            self.best = part.widened_assignment(result.map or {})
        if log == math.inf and self._is_split:
            # The continuous variables are improper, which leaves nothing to weigh the parts by.
            return
        old, new = (1.0 if x == self.log else math.exp(x - self.log) for x in (before, log))
        for name in part.kept:
            belief = part.widened(name, np.asarray(result.marginals.get(name, 1.0)))
            rest = old * self._sums.get(name, np.zeros(1))
            if self.maximised:
                self._sums[name] = np.maximum(rest, new * belief / belief.max())
            else:
                self._sums[name] = rest + new * belief

    def marginals(self, whole: Model) -> dict[str, Marginal]:
        found = self._normals | {name: sums / sums.sum() for name, sums in self._sums.items()}
        return {name: found[name] for name in whole.sizes if name in found}


def _solving(
    route: ExactRoute, part: Narrowed, options: Options
) -> Generator[Progress, None, Result]:
    return RunPlan(route.problem(part, options.memory), options).solving()


def _on_its_own_tree(model: Model, options: Options) -> tuple[Network, State]:
    return finished(RunPlan(on_junction_tree(model, options.memory), options).solving())._settle()


def _progress(route: ExactRoute, done: int, within: Progress) -> Progress:
    """The messages of all of the parts count as one sweep."""
    if route.estimate is None:
        return within
    parts, seconds = route.estimate.parts, route.estimate.seconds
    stage = f"Conditioning on {counted(len(route.cutset), 'variable')}" if route.cutset else ""
    each = within.messages_per_sweep or 1
    return Progress(done * each + within.messages, parts * each, 0, None, stage, seconds)
