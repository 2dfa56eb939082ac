"""What a model's structure says is independent: by d-separation in a Bayesian network, and by
separation in any other.

The model's evidence is always given. Evidence that leaves a choice of states blocks nothing, but
it opens a collider as an observed child would. That on a variable being asked about is set aside.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from typing import Any, Literal, NamedTuple, TypeAlias

from sepset.errors import ModelError
from sepset.model import Model, plain
from sepset.model.arguments import plain_arguments
from sepset.model.search import path_back, search
from sepset.model.variable import state_weights
from sepset.network import bayesian_parents
from sepset.text.reprs import brief
from sepset.text.wording import listed

OneOrMore: TypeAlias = Any
"""One variable's name, or several."""
_Visit: TypeAlias = tuple[str, bool]
"""A variable on a trail, and whether the trail came to it along an arrow that points at it."""

MOST_TRAILS = 8
_MOST_TRIES = 4000
"""There can be exponentially many trails, and as many dead ends."""


@brief
class Trail(NamedTuple):
    """A way from X to Y. `links` has "→", "←" or "–" for each step.

    `blockers` has the reason for each variable that blocks it. `openers` leads from each open
    collider down to the given variable that opens it.
    """

    variables: Sequence[str]
    links: Sequence[str]
    blockers: Mapping[str, Literal["given", "collider"]]
    openers: Mapping[str, Sequence[str]]

    def __str__(self) -> str:
        steps = zip(self.links, self.variables[1:], strict=True)
        return self.variables[0] + "".join(f" {link} {name}" for link, name in steps)

    def describe(self) -> str:
        """Why it is blocked, or why it is not."""
        if self.blockers:
            reasons = (
                f"{name}, which is given"
                if reason == "given"
                else f"{name}, a collider with nothing given at or below it"
                for name, reason in self.blockers.items()
            )
            return f"Blocked at {'; and at '.join(reasons)}."
        opened = [
            f"The collider {name} is opened by "
            + (f"its descendant {way[-1]}." if way[1:] else "what is known of it.")
            for name, way in self.openers.items()
        ]
        plainly = "Nothing on it is given." if self.variables[2:] else "They share a factor."
        return " ".join(opened) or plainly


@brief
class Judgement(NamedTuple):
    """Whether X ⊥ Y | Z, and why. `given` includes the variables that have evidence.

    `trails` is a shortest active one, or else the shortest blocked ones, which are all that there
    are if `complete`. Every trail is blocked at one of the `blockers`.
    """

    independent: bool
    criterion: Literal["d-separation", "separation"]
    x: Sequence[str]
    y: Sequence[str]
    given: Sequence[str]
    trails: Sequence[Trail]
    blockers: Sequence[str] = ()
    complete: bool = False

    def describe(self) -> str:
        verb = "are independent" if self.independent else "may be dependent"
        x, y = (listed(side) if len(side) == 1 else f"({listed(side)})" for side in self[2:4])
        given = f" given {listed(self.given)}" if self.given else ""
        return f"By {self.criterion}, {x} and {y} {verb}{given}."

    def about_other_trails(self) -> str:
        if not self.independent:
            return ""
        if self.complete:
            return "" if self.trails else "No trail joins them."
        return f"Any other trail is blocked too, at one of {listed(self.blockers)}."


def independent(model: Model, x: OneOrMore, y: OneOrMore, given: OneOrMore = ()) -> bool:
    """Whether the structure makes X ⊥ Y | given hold, whatever the numbers.

    >>> from sepset.factorisation import parse
    >>> model = parse("p(A) p(B) p(C|A,B)")
    >>> independent(model, "A", "B"), independent(model, "A", "B", given="C")
    (True, False)
    """
    return _Trails(model, *_question(model, x, y, given)).active() is None


def judge(model: Model, x: OneOrMore, y: OneOrMore, given: OneOrMore = ()) -> Judgement:
    """`independent`, with an active trail or with what blocks each one."""
    return _Trails(model, *_question(model, x, y, given)).judgement()


def separated(model: Model, variables: OneOrMore, given: OneOrMore = ()) -> tuple[str, ...]:
    """The variables that are independent of these, other than those that are fixed."""
    x, known = _names(model, variables), _names(model, given)
    _require_apart(x, known)
    return _Trails(model, x, (), known).separated()


@plain_arguments
def markov_blanket(model: Model, variable: str) -> tuple[str, ...]:
    """The variables that share a factor with this one. Given them, nothing else matters to it."""
    model.variable(variable)
    blanket = {name for f in model.factors if variable in f.scope for name in f.scope}
    return tuple(name for name in model.sizes if name in blanket and name != variable)


def _question(model: Model, *parts: OneOrMore) -> list[tuple[str, ...]]:
    x, y, given = (_names(model, part) for part in parts)
    if not (x and y):
        raise ModelError("Independence needs at least one variable on each side.")
    _require_apart(x, y, given)
    return [x, y, given]


def _names(model: Model, given: OneOrMore) -> tuple[str, ...]:
    plain.instance(model, Model, "The model")
    names = plain.texts(plain.one_or_more(given), "The variables", any_order=True)
    return tuple(dict.fromkeys(model.variable(name).name for name in names))


def _require_apart(*parts: Collection[str]) -> None:
    seen: set[str] = set()
    for part in parts:
        if both := seen.intersection(part):
            raise ModelError(f"{min(both)!r} can be only one of X, Y and what is given.")
        seen.update(part)


class _Trails:
    """The trails that lead from X, when some variables are given."""

    def __init__(
        self, model: Model, x: Sequence[str], y: Sequence[str], given: Sequence[str]
    ) -> None:
        self._model, self._x, self._y, asked = model, x, y, {*x, *y}
        self._given = [
            name for name in {**dict.fromkeys(given), **model.evidence} if name not in asked
        ]
        self._fixed = {*given, *observed(model)} - asked
        parents = bayesian_parents(model)
        self._is_directed, self._parents = parents is not None, parents or {}
        self._opened = search(self._given, lambda name: self._parents.get(name, ()))
        self._below: defaultdict[str, list[Sequence[str]]] = defaultdict(list)
        """Each variable's children, or else the scopes of its factors."""
        for child, some in self._parents.items():
            for parent in some:
                self._below[parent].append((child,))
        for factor in () if self._is_directed else model.factors:
            for name in factor.scope:
                self._below[name].append(factor.scope)
        self._visits = search([(name, False) for name in x], self._onward)

    def separated(self) -> tuple[str, ...]:
        within = self._fixed.union(name for name, _ in self._visits)
        return tuple(name for name in self._model.sizes if name not in within)

    def active(self) -> Trail | None:
        """A shortest one, which never passes a variable twice."""
        y = set(self._y)
        end = next((visit for visit in self._visits if visit[0] in y), None)
        return end and self._trail([name for name, _ in reversed(path_back(self._visits, end))])

    def judgement(self) -> Judgement:
        criterion: Any = "d-separation" if self._is_directed else "separation"
        question = criterion, self._x, self._y, tuple(self._given)
        if trail := self.active():
            return Judgement(False, *question, [trail])
        trails, complete = self._shortest()
        stops = (name for trail in trails for name in trail.blockers)
        blockers = dict.fromkeys(stops if complete else self._frontier())
        return Judgement(True, *question, trails, tuple(blockers), complete)

    def _neighbours(self, name: str) -> Iterable[str]:
        below = (other for family in self._below[name] for other in family if other != name)
        return dict.fromkeys([*self._parents.get(name, ()), *below])

    def _points_at(self, name: str, other: str) -> bool:
        return other in self._parents.get(name, ())

    def _blocker(self, visit: _Visit, after: str) -> Literal["given", "collider"] | None:
        """A collider blocks unless it is opened, and any other variable if it is fixed."""
        name, arrived_at_head = visit
        if arrived_at_head and self._points_at(name, after):
            return None if name in self._opened else "collider"
        return "given" if name in self._fixed else None

    def _onward(self, visit: _Visit) -> list[_Visit]:
        """What holds for one parent holds for all, and so for the other neighbours."""
        name, onward = visit[0], []
        if (parents := self._parents.get(name)) and not self._blocker(visit, parents[0]):
            onward += [(parent, False) for parent in parents]
        if name not in self._fixed:
            onward += [(other, self._is_directed) for some in self._below[name] for other in some]
        return onward

    def _frontier(self) -> Iterator[str]:
        """Where the trails from X are first stopped."""
        for visit, (before, _) in self._visits.items():
            others = (after for after in self._neighbours(visit[0]) if after != before)
            if any(self._blocker(visit, after) for after in others):
                yield visit[0]

    def _shortest(self) -> tuple[list[Trail], bool]:
        """Best first, by the length that each unfinished trail must at least reach."""
        x = set(self._x)
        nearer = search(self._y, lambda name: () if name in x else self._neighbours(name))
        left: dict[str, int] = {}
        for name, towards in nearer.items():
            left[name] = 0 if name == towards else left[towards] + 1
        queue = sorted((left[name], left[name], [name]) for name in x if name in left)
        trails: list[Trail] = []
        for _ in range(_MOST_TRIES):
            if not queue or len(trails) > MOST_TRAILS:
                break
            _, steps_left, names = heappop(queue)
            if not steps_left:
                trails.append(self._trail(names))
                continue
            for after in self._neighbours(names[-1]):
                if after in left and after not in x and after not in names:
                    heappush(queue, (len(names) + left[after], left[after], [*names, after]))
        return trails[:MOST_TRAILS], not queue and len(trails) <= MOST_TRAILS

    def _trail(self, names: Sequence[str]) -> Trail:
        links = [
            "→" if self._points_at(other, one) else "←" if self._points_at(one, other) else "–"
            for one, other in pairwise(names)
        ]
        blockers, openers = {}, {}
        for name, after, (entry, way_out) in zip(
            names[1:], names[2:], pairwise(links), strict=False
        ):
            if reason := self._blocker((name, entry == "→"), after):
                blockers[name] = reason
            elif (entry, way_out) == ("→", "←"):
                openers[name] = path_back(self._opened, name)
        return Trail(names, links, blockers, openers)


def reach(model: Model, variables: set[str]) -> set[str]:
    """These variables, and all that the factor graph leads to before it passes an observed one."""
    fixed = observed(model) - variables
    factors: defaultdict[str, list[int]] = defaultdict(list)
    for position, factor in enumerate(model.factors):
        for name in factor.scope:
            factors[name].append(position)

    def onward(node: str | int) -> Iterable[str | int]:
        if isinstance(node, int):
            return model.factors[node].scope
        return () if node in fixed else factors[node]

    start: list[str | int] = [*variables]
    return {node for node in search(start, onward) if isinstance(node, str)}


def observed(model: Model) -> set[str]:
    """The variables whose evidence leaves no choice of state."""
    return {
        name
        for name, seen in model.evidence.items()
        if name in model.continuous
        or sum(map(bool, state_weights(model.variable(name), seen))) <= 1
    }
