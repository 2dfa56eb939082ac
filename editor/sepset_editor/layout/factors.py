"""Factor graphs as diagrams. Layouts place the variables, and most factors follow from those.

A conditional table sits above its child, a unary factor beside its variable, and a pairwise factor
midway along an edge, like a sepset. Only the remaining factors are nodes in their own right.
"""

import math
from collections.abc import Mapping
from statistics import fmean

from sepset.model import AnyFactor, Model, Point, Variable
from sepset_editor.layout import sizes
from sepset_editor.layout.diagram import NO_CHIP, Diagram, Margins
from sepset_editor.layout.space import Space

LIFT = 52
"""How far above its variable's centre an attached factor is."""
ASIDE = 42


def variable_box(variable: Variable) -> Margins:
    """The variable with its belief."""
    width, height = sizes.variable_size(variable)
    half = max(width, sizes.BELIEF_WIDTH, sizes.belief_width(variable)) / 2
    return -half, -height / 2, half, height / 2 + sizes.BELIEF_GAP + sizes.belief_height(variable)


def factor_box(factor: AnyFactor) -> Margins:
    """The square with its name."""
    side = sizes.FACTOR_SIDE / 2
    half = max(sizes.text_width(sizes.shown(factor.title), sizes.FACTOR_FONT) / 2, side)
    return -half, -side - sizes.FACTOR_NAME_HEIGHT, half, side


def host(factor: AnyFactor) -> str | None:
    """The variable that the factor is drawn next to, if there is one."""
    return factor.scope[0] if len(factor.scope) == 1 else factor.child


def hosting_boxes(model: Model) -> list[Margins]:
    """Each variable's box, with room above it for the factors that it hosts."""
    rows: dict[str | None, tuple[float, float]] = {}
    for factor in model.factors:
        _, top, half, _ = factor_box(factor)
        taken = rows.get(host(factor), (0.0 if factor.child else ASIDE, 0))[0]
        rows[host(factor)] = min(taken + half, 6 * ASIDE), top - LIFT
    boxes = []
    for variable in model.variables:
        _, top, half, bottom = variable_box(variable)
        row, top = rows.get(variable.name, (0, top))
        boxes.append((-max(half, row), top, max(half, row), bottom))
    return boxes


def model_diagram(model: Model) -> tuple[Diagram, list[str]]:
    """Its nodes are the variables, and then the factors whose names are returned."""
    index = {variable.name: node for node, variable in enumerate(model.variables)}
    boxes, names, code = hosting_boxes(model), [], _is_code(model)
    edges: dict[frozenset[int], tuple[int, int, Margins, float]] = {}
    for factor in model.factors:
        scope = [index[name] for name in factor.scope]
        if (name := host(factor)) is not None:
            joined = [(node, index[name], NO_CHIP, LIFT) for node in scope if node != index[name]]
        elif len(scope) == 2 and not code and frozenset(scope) not in edges:
            joined = [(min(scope), max(scope), factor_box(factor), 0)]
        else:
            joined = [(node, len(boxes), NO_CHIP, 0) for node in scope]
            boxes.append(factor_box(factor))
            names.append(factor.name)
        edges.update((frozenset(edge[:2]), edge) for edge in joined)
    top_row = [code and node < len(index) for node in range(len(boxes))]
    return Diagram.of(boxes, list(edges.values()), top_row), names


def _is_code(model: Model) -> bool:
    """Whether every factor that joins variables rules out half their states, as parity does."""
    checks = [factor for factor in model.factors if len(factor.scope) > 1]
    if all(len(check.scope) == 2 for check in checks) or any(
        f.continuous or f.child for f in checks
    ):
        return False
    tables = (check.potential for check in checks)
    return all(2 * table.row_count == math.prod(table.shape) for table in tables)


def place_factors(
    model: Model, variables: Mapping[str, Point], known: Mapping[str, Point], *, inline: bool
) -> dict[str, Point]:
    """Positions for the factors, given the variables'. Those `known` stay where they are.

    With `inline`, a conditional table goes between its child and a lone parent on the same line.
    """
    space, placed = occupied(model, variables, known), dict(known)
    new = [factor for factor in model.factors if factor.name not in known]
    neighbours: dict[str, list[Point]] = {name: [] for name in variables}
    for known_name, point in known.items():
        for variable in model.factor(known_name).scope:
            neighbours[variable].append(point)
    for factor in sorted(new, key=lambda factor: (not factor.child, len(factor.scope) < 2)):
        points = [variables[name] for name in factor.scope] or [(0.0, 0.0)]
        between = inline and len(points) == 2 and points[0][1] == points[1][1]
        if (name := host(factor)) is None or between:
            wish = fmean([x for x, _ in points]), fmean([y for _, y in points])
        else:
            x, y = variables[name]
            wish = x + (0 if factor.child else _clearest_side(x, y, neighbours[name])), y - LIFT
        placed[factor.name] = space.settle(factor_box(factor), wish)
        for name in factor.scope:
            neighbours[name].append(placed[factor.name])
    return placed


def occupied(model: Model, variables: Mapping[str, Point], factors: Mapping[str, Point]) -> Space:
    space = Space()
    for name, point in variables.items():
        space.take(variable_box(model.variable(name)), point)
    for name, point in factors.items():
        space.take(factor_box(model.factor(name)), point)
    return space


def _clearest_side(x: float, y: float, neighbours: list[Point]) -> float:
    """Straight above the variable at x, y, unless one of its edges runs that way."""
    bearings = [math.atan2(other[0] - x, y - other[1]) for other in neighbours[:12]]
    if math.pi in bearings and math.pi / 2 in map(abs, bearings):
        bearings.append(0)  # A lattice's top row does as the other rows must.

    def clearance(aside: float) -> float:
        bearing = math.atan2(aside, LIFT)
        return min([0.6, *(abs(bearing - other) for other in bearings)])

    return max((0, -ASIDE, ASIDE), key=clearance)
