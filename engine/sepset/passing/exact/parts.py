"""Solve each part of a route, and put the answers together in the whole model's terms."""

import math
from collections.abc import Generator, Mapping
from functools import partial

import numpy as np

from sepset.model import Array, Model
from sepset.model.narrowing import Narrowed
from sepset.model.potentials import Marginal
from sepset.passing.exact.budget import on_time
from sepset.passing.exact.result import RoutedResult
from sepset.passing.exact.route import ExactRoute
from sepset.passing.options import Options
from sepset.passing.result import Result
from sepset.passing.slices import Progress, relayed
from sepset.passing.verdict import Verdict

_LN10 = math.log(10)


def following(route: ExactRoute, options: Options) -> Generator[Progress, None, RoutedResult]:
    """The whole model's result. Only one part's messages are held at a time."""
    parts = route.estimate.parts if route.estimate else 1
    return on_time(_adding_up(route, options), parts, options.seconds)


def _adding_up(route: ExactRoute, options: Options) -> Generator[Progress, None, RoutedResult]:
    whole, total, only = route.narrowed.whole, _Total(route, options.reduction == "max"), None
    for done, part in enumerate(route.parts()):
        report = partial(route.reported, done)
        yield report(Progress())
        result = yield from relayed(route.solving(part, options), report)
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
        _settle=None,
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
