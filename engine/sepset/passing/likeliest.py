"""Each variable's likeliest state in each case, and the product of the factors there."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sepset.errors import ModelError
from sepset.model import AnyFactor, Array, Factor, ParityFactor
from sepset.passing.kernel.network import Network
from sepset.passing.kernel.state import State, by_case
from sepset.passing.loop import Feasibility
from sepset.passing.marginals import MarginalSurvey
from sepset.passing.options import Options

ChosenStates: TypeAlias = NDArray[np.intp]
"""States' positions, as (variables, cases), with the variables in the model's order."""


class Likeliest:
    """For a network of discrete variables."""

    def __init__(self, network: Network) -> None:
        self._problem = problem = network.problem
        self.rank = {name: place for place, name in enumerate(problem.model.sizes)}
        self._reading = MarginalSurvey.at_first_holders(network, problem.model.sizes)
        self._places: dict[int, NDArray[np.intp]] = {}

    def states(
        self, state: State, margin: float | None = None
    ) -> tuple[ChosenStates, NDArray[np.bool_]]:
        """Also whether, in each case, every variable's best state leads by more than the margin."""
        cases, pins = state.binding.cases, state.binding.pins
        chosen = np.zeros((len(self.rank), cases), dtype=np.intp)
        is_clear = np.ones(cases, dtype=bool)
        survey = self._reading.survey
        blocks = survey.unscaled(state) if margin is None else survey.blocks(state)
        for names, rows in self._reading.rows(blocks, pins):
            shares = rows.T
            best = shares[1] > shares[0] if len(shares) == 2 else shares.argmax(0)
            if (places := self._places.get(id(names))) is None:
                places = self._places[id(names)] = np.array([self.rank[name] for name in names])
            chosen[places] = best.reshape(-1, cases)
            if margin is not None:
                rivals = np.add.reduce(shares >= shares.max(0) - margin)
                is_clear &= (rivals == 1).reshape(-1, cases).all(0)
        for name, position in {**self._problem.fixed, **pins}.items():
            chosen[self.rank[name]] = position
        return chosen, is_clear

    def are_feasible(self, state: State) -> NDArray[np.bool_]:
        return self._constraints.logs(self.states(state)[0]) > -math.inf

    def logs(self, chosen: ChosenStates) -> Array:
        """Of the product of the factors, and of the evidence that the network was planned with."""
        return self._product.logs(chosen)

    @cached_property
    def _constraints(self) -> "Valuation":
        factors = self._problem.model.factors
        return Valuation(
            [f for f in factors if not (isinstance(f, Factor) and f.values.all())], self.rank
        )

    @cached_property
    def _product(self) -> "Valuation":
        terms = [term for terms in self._problem.terms for term in terms if term.is_evidence]
        evidence = [Factor(term.name, term.scope, term.values) for term in terms]
        return Valuation([*self._problem.model.factors, *evidence], self.rank)


class Valuation:
    """The log of a product of factors, at many assignments. Tables of one shape go together."""

    def __init__(self, factors: Iterable[AnyFactor], rank: Mapping[str, int]) -> None:
        shapes: defaultdict[tuple[int, ...], list[Factor]] = defaultdict(list)
        widths: defaultdict[int, list[ParityFactor]] = defaultdict(list)
        self._others, self._rank = [], rank
        for factor in factors:
            if isinstance(factor, Factor):
                shapes[factor.values.shape].append(factor)
            elif isinstance(factor, ParityFactor):
                widths[len(factor.scope)].append(factor)
            else:
                self._others.append(factor.potential)
        self._stacks: list[_Stack | _Checks] = [_Stack(tables, rank) for tables in shapes.values()]
        self._stacks += [_Checks(checks, rank) for checks in widths.values()]

    def logs(self, chosen: ChosenStates) -> Array:
        total = np.zeros(chosen.shape[1])
        for stack in self._stacks:
            total += stack.logs(chosen)
        for table in self._others:
            states = {name: chosen[self._rank[name]] for name in table.scope}
            total += table.logs_at(states) + table.log_scale
        return total


class _Stack:
    @np.errstate(divide="ignore")
    def __init__(self, tables: Sequence[Factor], rank: Mapping[str, int]) -> None:
        distinct = {id(table.values): table.values for table in tables}
        numbers = {key: number for number, key in enumerate(distinct)}
        self._logs, self._shape = np.log(list(distinct.values())), tables[0].values.shape
        self._numbers = np.array([[numbers[id(table.values)]] for table in tables])
        self._scopes = np.array([[rank[name] for name in table.scope] for table in tables]).T

    def logs(self, chosen: ChosenStates) -> Array:
        cells = self._numbers
        for size, variables in zip(self._shape, self._scopes, strict=True):
            cells = cells * size + chosen.take(variables, 0)
        return np.asarray(self._logs.take(cells).sum(0))


class _Checks:
    @np.errstate(divide="ignore")
    def __init__(self, checks: Sequence[ParityFactor], rank: Mapping[str, int]) -> None:
        self._even, self._odd = np.log([check.parity for check in checks]).T[..., None]
        self._scopes = np.array([[rank[bit] for bit in check.scope] for check in checks], np.intp).T

    def logs(self, chosen: ChosenStates) -> Array:
        is_odd = np.bitwise_xor.reduce(chosen.astype(np.uint8).take(self._scopes, 0))
        return by_case(np.add, np.where(is_odd, self._odd, self._even), chosen.shape[1])


def feasibility(network: Network, options: Options) -> Feasibility | None:
    """The test that ends a case early, if the options ask for one."""
    if options.stop != "feasible":
        return None
    if continuous := network.problem.model.continuous:
        raise ModelError(
            f'stop="feasible" is for discrete models, but {min(continuous)!r} is continuous.'
        )
    return Likeliest(network).are_feasible
