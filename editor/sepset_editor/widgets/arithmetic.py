"""A derivation's numbers, set out as by hand: its operands, their product, and the result."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product

from sepset.explain.derivation import MOST_CELLS, Derivation, Rule, as_table, compact_cover
from sepset.explain.notation import BELIEFS, FormulaLine, Notation, arg_max
from sepset.explain.ratios import is_parity_message
from sepset.explain.terms import ScopeCells, Working, cells_of, products, terms_of, working
from sepset.explain.traceback import backpointer
from sepset.model import Gaussian, Model, ParityTable, Potential, SparseTable, Table
from sepset.model.factors import MOST_TWIN_CELLS
from sepset.text.formulas import Formula, Words, joined, name
from sepset.text.wording import counted
from sepset_editor.widgets.figures import numeral, quantity, significant
from sepset_editor.widgets.gaussian_arithmetic import gaussian_sections, matrix
from sepset_editor.widgets.log_ratios import log_ratio_blocks
from sepset_editor.widgets.worksheet import (
    Beside,
    Equation,
    NumberGrid,
    Remark,
    WorkedBlock,
    remark,
)

MOST_OPERANDS = 8
_CARD_CELLS, _CARD_COLUMNS, _CARD_CHARACTERS = 36, 6, 60
_CELLS_PER_ROW = 3
_MOST_COLUMNS = 4
_ROW_CHARACTERS = 32
_MOST_SPELLED = 8
_PRINTED_TERMS, _PRINTED_CELLS, _PRINTED_ACROSS = 64, 32, 8


def table_grid(
    model: Model, potential: Potential, scale: str = "unnormalised", most: int = _CARD_CELLS
) -> NumberGrid | Remark:
    """The last variables run across, as many as fit. Past `most` cells, it is only described."""
    if isinstance(potential, Gaussian) and potential.scope:
        return matrix(potential)
    table = as_table(potential)
    if not table.scope:
        return NumberGrid([], [[numeral(table.log_total, scale)]], labels=0)
    scope, shape = table.scope, table.shape
    if math.prod(shape) > most:
        return _in_short(model, table, scale, most)
    split = len(scope)
    while split > (len(scope) > 1) and _fits_across(model, scope[split - 1 :]):
        split -= 1
    width = math.prod(shape[split:])
    parts = scope[:split], scope[split:]
    down, across = (
        [Words(", ".join(states)) for states in product(*(model.variable(n).states for n in part))]
        for part in parts
    )
    rows = (table.logs.reshape(-1, width) + table.log_scale).tolist()
    return NumberGrid(
        [joined([_names(part) for part in parts if part], "∖"), *across],
        [[at, *(numeral(log, scale) for log in row)] for at, row in zip(down, rows, strict=True)],
    )


def _fits_across(model: Model, scope: Sequence[str]) -> bool:
    heads = [", ".join(states) for states in product(*(model.variable(n).states for n in scope))]
    return len(heads) <= _CARD_COLUMNS and sum(map(len, heads)) <= _CARD_CHARACTERS


def _in_short(model: Model, table: Table, scale: str, most: int) -> NumberGrid | Remark:
    """A check is its two values, and a sparse table is its rows if they are few."""
    if isinstance(table, ParityTable) and not table.others:
        logs = (table.parity_logs + table.log_scale).tolist()
        head: list[Formula] = [Words(f"{len(table.bits):,} bits"), Words("even"), Words("odd")]
        return NumberGrid(head, [["", *(numeral(log, scale) for log in logs)]])
    if not isinstance(table, SparseTable):
        return remark(f"{quantity(math.prod(table.shape))} cells")
    if not 0 < table.row_count * _CELLS_PER_ROW <= most or len(table.scope) > _PRINTED_ACROSS:
        return remark(counted(table.row_count, "row"))
    cells = cells_of(model, table)
    logs = cells.logs([table], range(cells.size))[0].tolist()
    rows: list[list[Formula]] = [
        [Words(", ".join(cells.names(n))), numeral(log, scale)] for n, log in enumerate(logs)
    ]
    return NumberGrid([_names(table.scope), ""], rows)


def on_scale(symbol: Formula, rule: Rule, scale: str) -> Formula:
    """What the numbers of one of a rule's tables are."""
    return ["ln", symbol] if scale == "log" and not rule.is_continuous else symbol


def values_of(potential: Potential, scale: str, most: int) -> list[str]:
    """The first `most` numbers of a derived table, and "…" if there are more. Or its K and h."""
    if isinstance(potential, Gaussian) and potential.scope:
        if len(potential.scope) > 1:
            return ["…"]
        return [
            f"K {significant(potential.precision.item(), 4)}",
            f"h {significant(potential.shift.item(), 4)}",
        ]
    table = as_table(potential)
    cells = math.prod(table.shape)
    if cells > MOST_CELLS:
        return ["…"]
    logs = table.logs.flat[:most] + (0 if scale == "normalised" else table.log_scale)
    return [numeral(log, scale) for log in logs.tolist()] + ["…"] * (cells > most)


def side_by_side(tables: Sequence[tuple[Formula, NumberGrid | Remark]]) -> Iterator[WorkedBlock]:
    """Each under its caption. Those that are only described come after."""
    grids = [
        grid._replace(caption=caption) for caption, grid in tables if isinstance(grid, NumberGrid)
    ]
    if grids:
        yield Beside(grids)
    for caption, described in tables:
        if isinstance(described, Remark):
            yield remark([caption], ": ", *described.parts)


def _names(scope: Sequence[str]) -> Formula:
    return joined(map(name, scope))


@dataclass(frozen=True, eq=False)
class Calculation:
    """A derivation on one `scale`: "normalised", "unnormalised" or "log".

    The screen asks for its long tables a page at a time, and `blocks` is the whole of it.
    """

    derivation: Derivation
    factor_graph: bool
    scale: str

    @property
    def rule(self) -> Rule:
        return self.derivation.rule

    @property
    def notation(self) -> Notation:
        return Notation(self.factor_graph, in_logs=self.scale == "log")

    @cached_property
    def numbers(self) -> Working:
        return working(self.rule, self.derivation.result, normalise=self.scale == "normalised")

    @cached_property
    def terms(self) -> ScopeCells:
        return terms_of(self.rule)

    @cached_property
    def cells(self) -> ScopeCells:
        """Those of the result."""
        return cells_of(self.rule.model, self.numbers.reduced)

    def terms_under(self, cell: int) -> range:
        return self.terms.under(self.cells.places(cell))

    @property
    def operands(self) -> Sequence[Potential]:
        rule = self.rule
        return [o.potential for o in rule.operands] if rule.is_continuous else self.numbers.tables

    @property
    def equations(self) -> list[FormulaLine]:
        rule, lines = self.rule, self.notation.named(self.rule)
        if rule.kind in BELIEFS and rule.kept and rule.reduction == "sum":
            is_exact = self.derivation.is_whole
            lines.append(self.notation.normalising(rule, self._total_symbol, is_exact=is_exact))
        return lines

    @property
    def has_product(self) -> bool:
        return len(self.rule.operands) + bool(self.rule.removed) > 1 and not self._is_wide_check

    @property
    def _is_wide_check(self) -> bool:
        """Nobody would work that term by term."""
        rule = self.rule
        cover = compact_cover(rule.scope, [operand.potential for operand in rule.operands])
        return isinstance(cover, ParityTable) and rule.cells(rule.scope) > MOST_TWIN_CELLS

    def log_ratio(self, most: int) -> list[WorkedBlock]:
        """Of a message to or from a parity check, with at most this many of its inputs listed."""
        if not is_parity_message(self.rule) or self.is_zero:
            return []
        new, sent = self.numbers.reduced, self.derivation.result
        return [*log_ratio_blocks(self.rule, self.notation, new, sent, most)]

    @property
    def product_title(self) -> str:
        return "Sum of logs" if self.scale == "log" else "Product"

    def product(self, page: range) -> NumberGrid:
        """A row for each of these terms. The terms of one cell of the result are a group."""
        rule = self.rule
        logs = self.terms.logs(self.numbers.tables, page)
        shown = len(logs) if len(logs) <= _MOST_COLUMNS else _MOST_COLUMNS - 1
        heads = [
            self.notation.symbol(rule.model, operand, rule.source)
            for operand in rule.operands[:shown]
        ]
        columns = [*logs[:shown], products(rule.operands, logs)]
        if shown < len(logs):
            heads.append(Words(f"{len(logs) - shown:,} more"))
            columns.insert(shown, logs[shown:].sum(0))
        elif self.scale == "log":
            heads = [on_scale(head, rule, self.scale) for head in heads]
        rows: list[list[Formula]] = [
            [*map(Words, self.terms.names(term)), *(numeral(log, self.scale) for log in numbers)]
            for term, *numbers in zip(page, *(column.tolist() for column in columns), strict=True)
        ]
        last = "Sum" if self.scale == "log" else "Updated" if rule.kind == "update" else "Product"
        group = rule.cells(rule.removed) if rule.removed and not self.terms.is_rows else 0
        return NumberGrid(
            [*map(name, rule.scope), *heads, Words(last)], rows, len(rule.scope), group
        )

    @property
    def is_zero(self) -> bool:
        return self.numbers.reduced.is_zero

    @property
    def cells_across(self) -> int:
        """How many of the result fit across the inspector, going by the first few."""
        logs = self._logs(self.numbers.reduced, range(min(3 * _MOST_COLUMNS, self.cells.size)))
        widest = max(len(numeral(log, self.scale)) for log in logs)
        return max(min(_ROW_CHARACTERS // widest, _MOST_COLUMNS), 2)

    def result(self, page: range) -> NumberGrid:
        """A column for each of these cells: its value, and then its share of the total."""
        rule, reduced, prefix = self.rule, self.numbers.reduced, "ln " * (self.scale == "log")
        logs = self._logs(reduced, page)
        label = prefix + (rule.reduction if rule.removed else "product")
        if rule.kind == "update":
            label = prefix + "updated"
        elif self.scale == "log" and rule.reduction == "max":
            label = "max" if rule.removed else "sum"

        def normalised(label: Formula, potential: Potential) -> list[Formula]:
            numbers = self._logs(as_table(potential).normalised(), page)
            return [label, *(numeral(log, "log" if prefix else "normalised") for log in numbers)]

        rows: list[list[Formula]] = [[Words(label), *(numeral(log, self.scale) for log in logs)]]
        if rule.damping and not self.is_zero:
            stages = {
                "new": reduced,
                "old": rule.previous.potential,
                "sent": self.derivation.result,
            }
            rows += [normalised(Words(prefix + stage), table) for stage, table in stages.items()]
        elif self._is_normalised and not self.is_zero:
            total = self._total_symbol
            divided: Formula = Words("÷ total") if isinstance(total, Words) else ["÷", total]
            rows.append(normalised(Words("ln share") if prefix else divided, reduced))
        states = [Words(", ".join(self.cells.names(cell))) for cell in page]
        return NumberGrid([_names(rule.kept), *states], rows)

    @cached_property
    def total(self) -> Remark | None:
        """Such as "Z = 143520"."""
        rule, result = self.rule, self.derivation.result
        if not rule.is_continuous:
            log = self.numbers.reduced.log_total if self._is_normalised else None
        elif rule.kind in BELIEFS and rule.reduction == "sum" and isinstance(result, Gaussian):
            log = result.marginal(()).log_scale if result.scope and result.is_proper else None
        else:
            log = None
        if log is None:
            return None
        symbol, prefix = self._total_symbol, "ln " * (self.scale == "log")
        shown = symbol.text if isinstance(symbol, Words) else symbol
        return remark(prefix, shown, " = ", [numeral(log, self.scale)])

    @property
    def has_backpointers(self) -> bool:
        rule = self.rule
        is_maximum = rule.kind == "message" and rule.reduction == "max" and bool(rule.removed)
        if not is_maximum or rule.is_continuous or self._is_wide_check:
            return False
        return self.terms.is_rows or rule.cells(rule.removed) <= MOST_CELLS

    def backpointers(self, page: range) -> NumberGrid:
        """A column for each of these cells, with the states that gave its maximum."""

        def pointer(cell: int) -> Words:
            states, log, ties, rival = backpointer(self.rule, self.cells.names(cell))
            if log == -math.inf:
                return Words("none")
            equals = [", ".join(map(str, each.values())) for each in (states, rival) if each]
            return Words(" or ".join([*equals, *[f"{ties:,} others"] * (ties > 1)]))

        return NumberGrid(
            self.result(page).head, [[arg_max(self.rule.removed), *map(pointer, page)]]
        )

    def spelled(self, cell: int) -> str:
        """Such as "1×3 + 2×4 = 11"."""
        rule, scale, reduced = self.rule, self.scale, self.numbers.reduced
        run = self.terms_under(cell)
        count, shown = run.stop - run.start, run[:_MOST_SPELLED]
        if not count:
            return "No row has these states."
        logs = self.terms.logs(self.numbers.tables, shown)
        times, over = (" + ", " − ") if scale == "log" else ("×", " ÷ ")
        signs = ["", *(over if operand.divides else times for operand in rule.operands[1:])]
        if not 0 < len(logs) <= _MOST_COLUMNS:
            logs = logs.sum(0, keepdims=True)
        parts = [
            "".join(sign + numeral(log, scale) for sign, log in zip(signs, term, strict=False))
            for term in logs.T.tolist()
        ]
        parts += [f"and {count - len(shown):,} more"] * (count > len(shown))
        if count > 1 and (rule.reduction == "max" or scale == "log"):
            text = f"{'max' if rule.reduction == 'max' else 'log-sum-exp'}({', '.join(parts)})"
        else:
            text = " + ".join(parts).replace("+ and", "+")
        return f"{text} = {numeral(self._logs(reduced, range(cell, cell + 1))[0], scale)}"

    def blocks(self, *, in_brief: bool = False) -> Iterator[WorkedBlock]:
        """In brief there are no operands, and so no need for captions."""
        rule = self.rule
        yield from map(Equation, self.equations)
        if not in_brief:
            shown = zip(rule.operands[:MOST_OPERANDS], self.operands, strict=False)
            symbol = partial(self.notation.symbol, rule.model, at=rule.source)
            yield from side_by_side(
                [
                    (on_scale(symbol(o), rule, self.scale), table_grid(rule.model, t, self.scale))
                    for o, t in shown
                ]
            )
            yield from _left_out(len(rule.operands) - MOST_OPERANDS, "more table")
        if rule.is_continuous:
            for title, section in gaussian_sections(rule, self.derivation.result).items():
                yield from (block if in_brief else _titled(block, title) for block in section)
        else:
            for block in self._tables():
                if in_brief and isinstance(block, NumberGrid):
                    block = block._replace(caption=None)
                yield block
        if self.total:
            yield self.total
        yield from self.log_ratio(MOST_OPERANDS)

    def _tables(self) -> Iterator[WorkedBlock]:
        rule = self.rule
        if self.has_product:
            listed = self.product(range(min(self.terms.size, _PRINTED_TERMS)))
            yield listed._replace(caption=Words("Term by term"))
            yield from _left_out(self.terms.size - _PRINTED_TERMS, "more term")
        cells = range(min(self.cells.size, _PRINTED_CELLS))
        across = _PRINTED_ACROSS if self.cells_across == _MOST_COLUMNS else _MOST_COLUMNS
        caption = on_scale(self.notation.result(rule), rule, self.scale)
        for page in (cells[first : first + across] for first in cells[::across]):
            result = self.result(page)
            pointers = self.backpointers(page).rows if self.has_backpointers else []
            yield result._replace(rows=[*result.rows, *pointers], caption=caption)
        yield from _left_out(self.cells.size - _PRINTED_CELLS, "more cell")
        if self.is_zero:
            yield remark("All zero: a contradiction.")

    @property
    def _is_normalised(self) -> bool:
        """Elimination carries its tables on as they are, and so may belief update."""
        rule, is_rescaled = self.rule, self.scale == "normalised"
        return rule.kind == "message" or ((rule.kind in BELIEFS or is_rescaled) and bool(rule.kept))

    @property
    def _total_symbol(self) -> Formula:
        is_rescaled = self.scale == "normalised" and not self.rule.is_continuous
        is_model_z = self.derivation.is_whole and not is_rescaled
        return self.notation.total(self.rule, is_model_z=is_model_z)

    def _logs(self, table: Table, page: range) -> list[float]:
        """At these cells of the result."""
        return [*self.cells.logs([table], page)[0].tolist()]


def _titled(block: WorkedBlock, title: str) -> WorkedBlock:
    """Tables that have no caption take their section's title."""
    if not isinstance(block, NumberGrid | Beside):
        return block
    grids = block.grids if isinstance(block, Beside) else [block]
    return Beside([grid._replace(caption=grid.caption or Words(title)) for grid in grids])


def _left_out(count: int, noun: str) -> Iterator[WorkedBlock]:
    if count > 0:
        yield remark(f"And {counted(count, noun)}.")
