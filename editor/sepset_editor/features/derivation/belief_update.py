"""A message read as belief update: the sepset's new belief, the cluster's, and the invariant."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset import LimitError, Table, Trace
from sepset.explain.belief_update import Invariant, Update, invariants, update_of
from sepset.explain.derivation import Operand, Rule
from sepset.explain.notation import Notation, written
from sepset.explain.terms import states_at
from sepset.model.model import known_values
from sepset.text.formulas import Formula, Letter, Operator, Script, Words, joined, name
from sepset_editor.core.board import TabBoard
from sepset_editor.core.commands import command
from sepset_editor.core.memo import memo
from sepset_editor.core.run import Moment
from sepset_editor.core.session import Session
from sepset_editor.widgets.arithmetic import Calculation
from sepset_editor.widgets.controls import call, hint, section, segments
from sepset_editor.widgets.figures import numeral
from sepset_editor.widgets.paging import page_from, pager
from sepset_editor.widgets.pieces import block_html
from sepset_editor.widgets.worksheet import Equation, NumberGrid, WorkedBlock, remark

from .operands import leading_caption, plain_caption
from .pages import Pages
from .sections import sheet

_PARTS = {"sepset": "1. Sepset", "cluster": "2. Cluster", "invariant": "Invariant"}
_ASSIGNMENTS_PER_PAGE = 8
_MOST_NODES = 60
_MOST_COLUMNS = 3
ZERO_OVER_ZERO = "Where the old sepset belief is 0, so is the new one, and 0 / 0 = 0."


class UpdatePart(NamedTuple):
    name: str = "cluster"


@command("show-update")
def show_update(session: Session, part: str) -> None:
    session.keep(UpdatePart(part))


@memo
def _update(moment: Moment) -> Update:
    return update_of(moment.trace, moment.number)


def update_sections(board: TabBoard, moment: Moment, part: str, scale: str, pages: Pages) -> Node:
    switch = h.div(".section.update-parts")[segments("Part", part, _PARTS, "show-update")]
    if part == "invariant":
        return [switch, _invariant(board, moment, scale, pages)]
    if moment.number <= moment.trace.first:
        return [switch, h.div(".section")[hint("The beliefs before it are no longer kept.")]]
    try:
        update = _update(moment)
    except LimitError as refusal:
        return [switch, h.div(".section")[hint(str(refusal))]]
    derivation = update.sepset if part == "sepset" else update.cluster
    note = hint(ZERO_OVER_ZERO) if part == "cluster" and not derivation.rule.is_continuous else None
    return [
        switch,
        sheet(Calculation(derivation, board.shows_variables, scale), pages, _caption, note),
    ]


def divides_by_zero(rule: Rule) -> bool:
    divisors = [operand.potential for operand in rule.operands if operand.divides]
    return any(isinstance(d, Table) and d.row_count < math.prod(d.shape) for d in divisors)


def _caption(operand: Operand, symbol: Node) -> Node:
    if operand.kind == "new-sepset":
        return leading_caption(symbol, "new", call("show-update", "sepset"), "Derive it")
    return plain_caption(symbol, "old" if operand.divides else "belief")


def _invariant(board: TabBoard, moment: Moment, scale: str, pages: Pages) -> Node:
    total = math.prod(_open_variables(moment.trace).values())
    page = page_from(pages.first_term, _ASSIGNMENTS_PER_PAGE, total)
    blocks = invariant_blocks(board, moment.trace, moment.number, scale, page)
    turn = pager("assignments", page, _ASSIGNMENTS_PER_PAGE, total, "page-terms", about=pages.about)
    return h.div("#invariant")[
        section(
            f"After message {moment.number:,}",
            map(block_html, blocks),
            actions=turn if len(board.items) <= _MOST_NODES else None,
        )
    ]


def _open_variables(trace: Trace) -> Mapping[str, int]:
    """The discrete ones that are not observed, with their sizes."""
    model, known = trace.model, known_values(trace.model)
    return {n: size for n, size in model.sizes.items() if size and n not in known}


def invariant_blocks(
    board: TabBoard, trace: Trace, count: int, scale: str, page: range | None = None
) -> Iterator[WorkedBlock]:
    """The equation, and both of its sides at some assignments: by default, the first few."""
    i, j, notation = Letter("i"), Letter("j"), Notation(board.shows_variables)
    clusters: Formula = [Operator("∏", i), Script(Letter("β"), i)]
    sepsets: Formula = [Operator("∏", [i, ",", j]), notation.sepset(i, j)]
    yield Equation([clusters, ["/", sepsets], ["=", Operator("∏", Letter("φ")), Letter("φ")]])
    yield remark(
        "The clusters' beliefs over the sepsets' are the product of the model's factors and"
        " evidence, before and after every message. An update multiplies both by the same ratio."
    )
    if len(board.items) > _MOST_NODES:
        yield remark(f"The numbers are shown for graphs of up to {_MOST_NODES} nodes.")
        return
    free, model = _open_variables(trace), trace.model
    fixed = known_values(model)
    if unknown := model.continuous - fixed.keys():
        fixed |= {n: x for n, x in trace.assignment().states.items() if n in unknown}
    graph, scale = trace.graph, "log" if scale == "log" else "unnormalised"
    varying = [variable for variable in model.sizes if variable in free or variable in unknown]
    heads: list[Formula] = [
        ["∏", Letter("β")],
        ["∏", Letter("σ" if board.shows_variables else "μ")],
    ]
    is_few = len(graph.clusters) + len(graph.edges) <= _MOST_COLUMNS
    if is_few:
        heads = [Script(Letter("β"), name(cluster.name)) for cluster in graph.clusters]
        heads += [notation.sepset(*map(name, sorted(edge.between))) for edge in graph.edges]

    def line(values: Mapping[str, str | float], found: Invariant) -> list[Formula]:
        parts = (
            found.clusters + found.sepsets if is_few else [sum(found.clusters), sum(found.sepsets)]
        )
        logs = [*parts, found.quotient, sum(found.factors)]
        label = Words(", ".join(written(values[variable]) for variable in varying))
        return [label, *(numeral(log, scale) for log in logs)]

    page = page or range(min(math.prod(free.values()), _ASSIGNMENTS_PER_PAGE))
    places = [fixed | dict(zip(free, states_at(model, list(free), n), strict=True)) for n in page]
    heads += [Words("Quotient"), Words("Model")]
    head = [
        joined(map(name, varying)),
        *(["ln", each] if scale == "log" else each for each in heads),
    ]
    yield NumberGrid(
        head, list(map(line, places, invariants(trace, count, places))), role="invariant"
    )
