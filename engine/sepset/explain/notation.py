"""A rule in the textbooks' notation.

A message is μ on a factor graph, and δ on a cluster graph. A belief is β, and a sepset's is μ, or σ
where that letter is taken. A step of elimination leaves a table τ.
A line is a list of pieces, between which it may wrap.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from sepset.explain.derivation import Operand, Rule
from sepset.explain.nesting import Inner, Token
from sepset.factorisation import term_of
from sepset.factorisation.products import WrittenTerm
from sepset.model import Model
from sepset.model.model import known_values
from sepset.text.formulas import (
    Formula,
    Letter,
    Operator,
    Script,
    Words,
    applied,
    joined,
    name,
)
from sepset.text.wording import written_mean

FormulaLine: TypeAlias = list[Formula]

MOST_VARIABLES = 8
BELIEFS = ("belief", "sepset", "answer")
"""The kinds of rule whose result is to be normalised."""
_MOST_STATED = 3


def way_of(rule: Rule) -> str:
    return f"{rule.model.title(rule.source)} → {rule.model.title(rule.target)}"


class Notation(NamedTuple):
    """A product of more than `most` operands loses its middle. `in_logs`, a maximum is max-sum."""

    factor_graph: bool
    most: int = 6
    in_logs: bool = False

    def message(self, source: Formula, target: Formula, note: str = "") -> Formula:
        letter = Letter("μ" if self.factor_graph else "δ")
        return Script(letter, [source, "→", target], Words(note) if note else None)

    def sepset(self, one: Formula, other: Formula, *, new: bool = False) -> Formula:
        letter = Letter("σ" if self.factor_graph else "μ")
        return Script([letter, "′"] if new else letter, [one, ",", other])

    def symbol(self, model: Model, operand: Operand, at: str) -> Formula:
        """An operand of the cluster named `at`, without its arguments."""
        match operand.kind:
            case "message":
                source, target = _titled(model, operand.name, operand.other or at)
                return self.message(source, target)
            case "evidence":
                return Script(Letter("e"), name(operand.name))
            case "step":
                return step_symbol(operand.number)
            case "belief":
                return _belief(name(model.title(operand.name)))
            case "new-sepset" | "old-sepset":
                one, other = _titled(model, *sorted([operand.name, operand.other]))
                return self.sepset(one, other, new=not operand.divides)
        return name(model.title(operand.name))

    def operand(self, model: Model, operand: Operand, at: str) -> Formula:
        """A factor with a name such as p(B) reads as the term that it is, p(B | A)."""
        if operand.kind == "factor" and operand.name.endswith(")"):
            return term_formula(term_of(model.factor(operand.name)))
        arguments = _variables(operand.potential.scope)
        if operand.kind == "factor":
            scope = model.factor(operand.name).scope
            put_in = [variable for variable in scope if variable not in operand.potential.scope]
            arguments += _observed(model, put_in)
        return applied(self.symbol(model, operand, at), arguments)

    def result(self, rule: Rule, note: str = "") -> Formula:
        return applied(self.result_symbol(rule, note), _variables(rule.kept))

    def result_symbol(self, rule: Rule, note: str = "") -> Formula:
        source, target = _titled(rule.model, rule.source, rule.target)
        match rule.kind:
            case "belief":
                return _belief(source)
            case "update":
                return _belief(target, new=True)
            case "sepset" | "marginal":
                one, other = _titled(rule.model, *sorted([rule.source, rule.target]))
                symbol = self.sepset(one, other, new=rule.kind == "marginal")
                return Script(symbol, above=Words(note)) if note else symbol
            case "step":
                return step_symbol(rule.target)
            case "answer":
                return Script(Letter("p"), above="∗") if rule.kept else Letter("Z")
        return self.message(source, target, note)

    def general(self, rule: Rule) -> FormulaLine:
        """The rule as it holds for all of its kind. It is empty if there is nothing to add."""
        x, y, f, g, i, j, k = map(Letter, "xyfgijk")
        scope, sepset, whole = Script(Letter("C"), i), Script(Letter("S"), [i, j]), Letter("X")
        is_message, removed = rule.kind == "message", list[Formula]()
        product: FormulaLine
        if rule.kind in ("step", "answer"):
            return []
        if rule.kind == "sepset":
            left, product = self.sepset(i, j), [self.message(i, j), self.message(j, i)]
        elif rule.kind == "marginal":
            left, product = self.sepset(i, j, new=True), [_belief(i)]
            removed = [scope, "∖", sepset]
        elif rule.kind == "update":
            left = _belief(j, new=True)
            product = [_belief(j), self.sepset(i, j, new=True), _Divisor([self.sepset(i, j)])]
        elif not self.factor_graph:
            left = applied(self.message(i, j), [sepset]) if is_message else _belief(i)
            heard = self._over(rule, k, i, j, self.message(k, i))
            product = [Script(Letter("ψ"), i), heard]
            if is_message or rule.removed:
                removed = [scope, "∖", sepset if is_message else x]
        elif rule.source in rule.model.sizes:
            left = applied(self.message(x, f) if is_message else _belief(x), [x])
            product = [applied(Script(Letter("e"), x), [x])] * _has(rule, "evidence")
            product.append(self._over(rule, g, x, f, applied(self.message(g, x), [x])))
        else:
            left = applied(self.message(f, x), [x]) if is_message else applied(_belief(f), [whole])
            heard = self._over(rule, y, f, x, applied(self.message(y, f), [y]))
            product, removed = [applied(f, [whole]), heard], [whole, "∖", x] * is_message
        over: FormulaLine = [removed] if removed else []
        pieces = self._equation(rule, left, product, over, general=True)
        return [
            [part for piece in pieces for part in (piece if isinstance(piece, list) else [piece])]
        ]

    def named(self, rule: Rule) -> list[FormulaLine]:
        """The rule with this graph's names, then what ψ stands for, then the damping."""
        lines: list[FormulaLine] = []
        if self.factor_graph or rule.kind not in ("message", "belief"):
            product = self._product(rule, rule.operands)
        else:
            own = [operand for operand in rule.operands if operand.is_given]
            psi = Script(Letter("ψ"), name(rule.source))
            heard = self._product(rule, rule.operands[len(own) :])
            product = [applied(psi, _variables(rule.variables)), *heard]
            lines.append(self._equation(rule, psi, self._product(rule, own), []))
        left = self.result(rule, "new" if rule.damping else "")
        lines.insert(0, self._equation(rule, left, product, _variables(rule.removed)))
        return [*lines, self._damping(rule)] if rule.damping else lines

    def total(self, rule: Rule, *, is_model_z: bool) -> Formula:
        """What a result adds up to. Only a belief has a Z, and only some have the model's."""
        if rule.kind not in BELIEFS or rule.reduction == "max":
            return Words("total")
        if is_model_z:
            return Letter("Z")
        names = [*map(name, filter(None, (rule.source, rule.target)))]
        return Script(Letter("Z"), joined(names)) if names else Words("total")

    def normalising(self, rule: Rule, total: Formula, *, is_exact: bool) -> FormulaLine:
        """From a belief to a distribution: p where that is the model's, and otherwise b."""
        arguments: list[Formula] = joined(_variables(rule.kept))
        if is_exact and (seen := list(rule.model.evidence)):
            stated = _observed(rule.model, seen)
            is_brief = len(stated) == len(seen) <= _MOST_STATED
            arguments += ["|", *(joined(stated) if is_brief else [Words("evidence")])]
        left = [Letter("p" if is_exact else "b"), "(", *arguments, ")"]
        opening, closing = _reduction(rule, _variables(rule.kept))
        belief = self.result(rule)
        return [
            [left, "="],
            [belief, "/", total, ",", " "],
            [total, "=", *opening, belief, *closing],
        ]

    def nested(self, rule: Rule, tokens: Iterable[Token]) -> FormulaLine:
        line: FormulaLine = [[self.result(rule, "new" if rule.damping else ""), "∝"]]
        closings: list[FormulaLine] = []
        for token in tokens:
            if isinstance(token, Inner):
                line.append(self.operand(rule.model, token.operand, token.at))
            elif isinstance(token, Rule):
                opening, closing = _reduction(token, _variables(token.removed))
                fenced = bool(opening) and len(line) > 1
                line += [["[", *opening]] if fenced else opening
                closings.append([[*closing, "]"]] if fenced else closing)
            elif token == "end":
                line += closings.pop()
            else:
                line.append(token)
        return line if len(line) > 1 else [*line, "1"]

    def _adds(self, rule: Rule) -> bool:
        return self.in_logs and rule.reduction == "max" and not rule.is_continuous

    def _equation(
        self,
        rule: Rule,
        left: Formula,
        product: FormulaLine,
        removed: list[Formula],
        *,
        general: bool = False,
    ) -> FormulaLine:
        opening, closing = _reduction(rule, removed, general=general)
        if self._adds(rule):
            left, product = _logged(left), _sum_of_logs(product)
            if opening and len(product) > 1:
                opening, closing = [*opening, "["], ["]"]
        else:
            product = [["/", *part] if isinstance(part, _Divisor) else part for part in product]
        first, *rest = product or ["1"]
        return [[left, "="], [*opening, first], *rest, *closing]

    def _over(
        self, rule: Rule, each: Formula, node: Formula, but: Formula, message: Formula
    ) -> Formula:
        """The product of a node's messages. One that it sends leaves the reply out."""
        others: FormulaLine = ["∖", but] if rule.kind == "message" else []
        among = [each, "∈", applied(Words("ne"), [node]), *others]
        if self._adds(rule):
            return _Logged([Operator("∑", among), _logged(message)])
        return [Operator("∏", among), message]

    def _product(self, rule: Rule, operands: Sequence[Operand]) -> FormulaLine:
        if len(operands) <= self.most:
            parts = [(o.divides, self.operand(rule.model, o, rule.source)) for o in operands]
            return [_Divisor([part]) if divides else part for divides, part in parts]
        first, last = operands[: self.most - 2], operands[-1:]
        return [*self._product(rule, first), _Logged(["⋯"]), *self._product(rule, last)]

    def _damping(self, rule: Rule) -> FormulaLine:
        powers = [
            Script(["(", self.result_symbol(rule, note), ")"], above=f"{weight:.6g}")
            for note, weight in (("old", rule.damping), ("new", 1 - rule.damping))
        ]
        return [[self.result_symbol(rule), "∝"], *powers]


class _Divisor(list[Formula]):
    """A part of a product that divides."""


class _Logged(list[Formula]):
    """A part of a product that needs no ln before it."""


def _logged(part: Formula) -> Formula:
    return part if isinstance(part, _Logged) else ["ln", part]


def _sum_of_logs(product: FormulaLine) -> FormulaLine:
    if not product:
        return ["0"]
    rest = [["−" if isinstance(part, _Divisor) else "+", _logged(part)] for part in product[1:]]
    return [_logged(product[0]), *rest]


def _belief(cluster: Formula, *, new: bool = False) -> Formula:
    return Script([Letter("β"), "′"] if new else Letter("β"), cluster)


def arg_max(over: Sequence[str]) -> Formula:
    return Operator("arg max", joined(_variables(over)))


def _titled(model: Model, *nodes: str) -> list[Formula]:
    return [name(model.title(node)) for node in nodes]


def step_symbol(number: object) -> Formula:
    return Script(Letter("τ"), str(number))


def assigned(values: Mapping[str, str | float]) -> list[Formula]:
    """Such as x = 1, for each variable."""
    return [[name(variable), "=", Words(written(value))] for variable, value in values.items()]


def written(value: str | float) -> str:
    return value if isinstance(value, str) else written_mean(value, 0)


def _observed(model: Model, variables: Sequence[str]) -> list[Formula]:
    known = known_values(model)
    return assigned({variable: known[variable] for variable in variables if variable in known})


def term_formula(term: WrittenTerm) -> Formula:
    given = ["|", *joined(_variables(term.given))] if term.given else []
    return [name(term.symbol), "(", *joined(_variables(term.head)), *given, ")"]


def _variables(scope: Sequence[str]) -> list[Formula]:
    if len(scope) <= MOST_VARIABLES:
        return [name(variable) for variable in scope]
    return [*map(name, scope[:4]), "…", name(scope[-1])]


def _has(rule: Rule, kind: str) -> bool:
    return any(operand.kind == kind for operand in rule.operands)


def _reduction(
    rule: Rule, removed: list[Formula], *, general: bool = False
) -> tuple[FormulaLine, FormulaLine]:
    """What goes before the product, and what goes after it."""
    if not removed:
        return [], []
    if rule.reduction == "max" or not rule.is_continuous:
        return [Operator("max" if rule.reduction == "max" else "∑", joined(removed))], []
    if general:
        removed = [["(", *removed, ")"]]
    return ["∫"], [part if part == "…" else [" ", Words("d"), part] for part in removed]
