"""Expectation maximisation.

A round shares each case out over its empty cells, in proportion to their posterior, and then fits
the tables to those counts. Neither half can lower the likelihood.
"""

import math
import os
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from sepset.errors import ModelError, SepsetError
from sepset.formats.case_reading import CaseChunk
from sepset.learning.batches import from_file, from_memory
from sepset.learning.fitting import Fit, Fitter, log_product
from sepset.learning.tables import (
    Learnable,
    Numbers,
    discrete_part,
    learnables,
    summed_over_copies,
    with_numbers,
)
from sepset.learning.tally import Tally, WeightedCases
from sepset.model import Model, plain
from sepset.passing.options import Options
from sepset.passing.slices import finished, relayed
from sepset.passing.solver import Solver
from sepset.text.reprs import clipped, tabled
from sepset.text.wording import counted, listed

_NEGLIGIBLE = 1e-12
"""A smaller share of a case counts for nothing. It would dwindle until the kernel needed logs."""
_EM_TOLERANCE, _IPF_TOLERANCE = 1e-6, 1e-10
_LOG_10 = math.log(10)


@dataclass(frozen=True)
class LearningOptions:
    """`prior` is added to every count. The tables to `keep` are not learnt.

    The rounds start from the model's own tables, or with `start="random"` from those of the `seed`.
    They end when one gains no more than `tolerance` for each case: by default 1e-6, or
    1e-10 for complete cases, whose rounds are cheap. `memory` is as in `Options`.
    """

    prior: float = 0.0
    keep: Sequence[str] = ()
    start: Literal["given", "random"] = "given"
    seed: int = 0
    tolerance: float | None = None
    max_rounds: int = 1000
    memory: int = Options.memory

    def __post_init__(self) -> None:
        vars(self).update(
            prior=plain.number(self.prior, "The prior"),
            keep=plain.texts(plain.one_or_more(self.keep), "The tables to keep", any_order=True),
            max_rounds=plain.whole_number(self.max_rounds, "The number of rounds"),
        )
        run = Options(seed=self.seed, memory=self.memory)
        vars(self).update(seed=run.seed, memory=run.memory)
        if self.tolerance is not None:
            vars(self).update(tolerance=Options(tolerance=self.tolerance).tolerance)
        if not 0 <= self.prior <= 1e100:
            raise SepsetError(f"The prior must be a count from 0 up, not {self.prior:g}.")
        if plain.text(self.start, "The start") not in ("given", "random"):
            raise SepsetError(f"There is no start {self.start!r}. Try given, random.")
        if self.max_rounds < 1:
            raise SepsetError(f"Learning needs at least one round, not {self.max_rounds}.")


class LearningProgress(NamedTuple):
    """The `cases` read so far, and then the log-likelihood of the start and of each round."""

    cases: float
    log_likelihoods: Sequence[float] = ()

    def describe(self) -> str:
        if not (logs := self.log_likelihoods):
            return f"Read {self.cases:,.0f} cases"
        return f"Round {len(logs):,}: log-likelihood {logs[-1]:,.2f}"


@tabled
@dataclass(frozen=True, eq=False, repr=False)
class Learnt:
    """The `model` with its new `tables`, which are listed by name.

    `log_likelihoods` are natural logs: the start's, and then each round's. `log_posteriors` add
    prior · Σ log f, and are what never falls when there is a prior.
    """

    model: Model
    tables: Sequence[str]
    method: str
    cases: float
    log_likelihoods: Sequence[float]
    log_posteriors: Sequence[float]
    converged: bool
    remarks: Sequence[str]

    @property
    def rounds(self) -> int:
        return len(self.log_likelihoods) - 1

    def describe(self) -> str:
        cases = f"{self.cases:,.10g} case{'s' * (self.cases != 1)}"
        what = f"Learnt {counted(len(self.tables), 'table')} from {cases}, by {self.method}."
        if self.method == "counting":
            return what
        ending = "Converged in" if self.converged else "Not converged after"
        return f"{what} {ending} {counted(self.rounds, 'round')}."

    def __repr__(self) -> str:
        first, last = self.log_likelihoods[0], self.log_likelihoods[-1]
        rise = f"The log-likelihood went from {first:.6g} to {last:.6g}."
        return "\n".join(
            [self.describe(), rise, *(clipped(line, 300) for line in self.remarks[:5])]
        )


def learn(
    model: Model,
    cases: Any,
    *,
    progress: Callable[[LearningProgress], object] | None = None,
    **options: Any,
) -> Learnt:
    """The model with the tables that make the cases likeliest. Its own evidence plays no part.

    `cases` are as for `solve_many`, or the path of a CSV file. The other keywords are those of
    `learning`.

    >>> from sepset import Factor, Variable
    >>> coin = Model([Variable("A", ["H", "T"])], [Factor("f", "A", [1, 1])])
    >>> learn(coin, {"A": ["H", "H", "T"]}, prior=1).model.factor("f").values.tolist()
    [0.6, 0.4]
    """
    if progress is not None and not callable(progress):
        raise ModelError("progress must be a function, which is called with each LearningProgress.")
    return finished(learning(model, cases, **options), progress)


def learning(
    model: Model, cases: Any, *, weights: Any = None, encoding: str | None = None, **options: Any
) -> Generator[LearningProgress, None, Learnt]:
    """`learn`, in slices. `weights` say how often each case counts, or name the column that does.

    The other keywords are those of `LearningOptions`.
    """
    if unknown := options.keys() - (known := LearningOptions.__dataclass_fields__).keys():
        raise SepsetError(f"There is no option {min(unknown)!r}. Try {', '.join(known)}.")
    settings, remarks = LearningOptions(**options), list[str]()
    tables = learnables(plain.instance(model, Model, "The model"), settings.keep, remarks.append)
    discrete = discrete_part(model)
    if isinstance(cases, str | os.PathLike):
        batches = from_file(model, cases, weights, encoding, remarks.append)
    else:
        batches = from_memory(model, cases, weights, remarks.append)
    has_lines = isinstance(cases, str | os.PathLike | CaseChunk)
    tally = Tally(discrete, tables, "Line {:,}" if has_lines else "Row {}, counting from 0,")
    for batch in batches:
        tally.add(batch)
        yield LearningProgress(tally.total)
    if not tally.total:
        raise ModelError("No case observes a discrete variable, so there is nothing to learn from.")
    if tally.hidden:
        hidden = [name for name in model.sizes if name in tally.hidden]
        remarks.append(f"No case observes {listed(hidden)}.")
    start = _start(tables, tally, settings, remarks.append)
    rounds = _Rounds(with_numbers(discrete, start), tally, settings)
    values, counts = yield from relayed(
        rounds.running(start), lambda _: LearningProgress(tally.total, rounds.log_likelihoods)
    )
    return Learnt(
        with_numbers(model, values),
        [table.name for table in tables],
        rounds.method,
        tally.total,
        rounds.log_likelihoods,
        rounds.log_posteriors,
        rounds.converged,
        [*remarks, *_unseen_rows(counts)],
    )


class _Rounds:
    def __init__(self, model: Model, tally: Tally, options: LearningOptions) -> None:
        self._model, self._tally, self._options = model, tally, options
        self._fitter = Fitter(model, list(tally.counts), options.memory)
        self._gappy, self._solver = tally.with_gaps(), Solver(model, memory=options.memory)
        self._prior = {table: table.filled(options.prior) for table in tally.counts}
        self.log_likelihoods: tuple[float, ...] = ()
        self.log_posteriors: tuple[float, ...] = ()
        methods = ["EM"] * bool(self._gappy) + ["IPF"] * bool(self._fitter.coupled)
        self.method = " with ".join(methods) or "counting"

    @property
    def converged(self) -> bool:
        if len(self.log_posteriors) < 2:
            return False
        gain = self.log_posteriors[-1] - self.log_posteriors[-2]
        if (tolerance := self._options.tolerance) is None:
            tolerance = _EM_TOLERANCE if self._gappy else _IPF_TOLERANCE
        return self.method == "counting" or gain <= tolerance * self._tally.total

    def running(self, start: Numbers) -> Generator[None, None, tuple[Numbers, Numbers]]:
        """The last tables, and the counts that they give."""
        fit = yield from self._fitter.measuring(start)
        while True:
            counts = yield from self._expecting(fit)
            yield
            if self.converged or len(self.log_likelihoods) > self._options.max_rounds:
                return fit.values, counts
            fit = yield from self._fitter.improving(fit, counts, self._tally.total)

    def _expecting(self, fit: Fit) -> Generator[None, None, Numbers]:
        """Every count, the prior's included. It records the likelihood on the way."""
        tally = self._tally
        logs = tally.kept_logs + log_product(fit.values, tally.counts)
        counts = {table: tally.counts[table] + prior for table, prior in self._prior.items()}
        if self._gappy:
            shares, log_z = yield from self._sharing(self._gappy, fit.values)
            logs += float(self._gappy.weights @ log_z)
            if log_z.min() == -math.inf:
                shares = yield from self._sharing_despite_zeros(self._gappy, fit.values)
            counts = {table: counts[table] + shares[table] for table in counts}
        likelihood = logs - tally.total * fit.log_z if logs > -math.inf else logs
        self.log_likelihoods += (likelihood,)
        self.log_posteriors += (likelihood + log_product(fit.values, self._prior),)
        return counts

    def _sharing(
        self, batch: WeightedCases, values: Numbers
    ) -> Generator[None, None, tuple[Numbers, Any]]:
        self._solver = self._solver.with_model(with_numbers(self._model, values))
        names = [factor.name for table in values for factor in table.factors]
        found = yield from relayed(self._solver.counting(batch.cases, batch.weights, names))
        least, shares = _NEGLIGIBLE * batch.weights.min(), summed_over_copies(values, found.tables)
        return {t: np.where(n > least, n, 0.0) for t, n in shares.items()}, found.log10_z * _LOG_10

    def _sharing_despite_zeros(
        self, batch: WeightedCases, values: Numbers
    ) -> Generator[None, None, Numbers]:
        """The start rules some cases out. Only the zeros that they need give way."""
        opened = {table: table.opened(cells, table.allowed) for table, cells in values.items()}
        shares, log_z = yield from self._sharing(batch, opened)
        if log_z.min() == -math.inf:
            self._tally.refuse(
                batch.places[log_z == -math.inf].min(), "a factor that keeps its zeros"
            )
        return shares


def _start(
    tables: Sequence[Learnable],
    tally: Tally,
    options: LearningOptions,
    remark: Callable[[str], None],
) -> Numbers:
    values = {table: table.start(table.factors[0].values) for table in tables}
    if options.start == "random":
        values = {table: table.filled(1) for table in tables}
        shaken = list(tables)
    elif shaken := [table for table in tables if table.confuses(values[table], tally.hidden)]:
        names = listed([table.name for table in shaken])
        remark(f"Hidden states began alike in {names}, so the seed {options.seed} set them apart.")
    else:
        return values
    chance = np.random.default_rng(options.seed % 2**64)
    for table in shaken:
        values[table] = table.start(values[table] * chance.uniform(0.2, 1, table.allowed.shape))
    return values


def _unseen_rows(counts: Numbers) -> list[str]:
    unseen = {t.name: int((t.row_totals(cells) == 0).sum()) for t, cells in counts.items()}
    if not (names := [name for name, rows in unseen.items() if rows]):
        return []
    rows = counted(sum(unseen.values()), "row")
    return [f"No case bears on {rows} of {listed(names)}, where the numbers are as they began."]
