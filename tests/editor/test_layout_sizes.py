"""Sizes of shapes, and aligning and distributing them."""

from itertools import pairwise

import pytest

from sepset import Cluster, Variable
from sepset_editor.layout import sizes
from sepset_editor.layout.align import align, distribute

BOXES = {"a": (0, 0, 20, 10), "b": (30, 100, 40, 30), "c": (200, 40, 60, 20)}


@pytest.mark.parametrize(
    ("side", "centres"),
    [
        ("left", [(0, 0), (10, 100), (20, 40)]),
        ("centre", [(110, 0), (110, 100), (110, 40)]),
        ("right", [(220, 0), (210, 100), (200, 40)]),
        ("top", [(0, 0), (30, 10), (200, 5)]),
        ("middle", [(0, 55), (30, 55), (200, 55)]),
        ("bottom", [(0, 110), (30, 100), (200, 105)]),
    ],
)
def test_align(side, centres):
    assert align(BOXES, side) == dict(zip("abc", centres, strict=True))


def test_distribute_evens_the_gaps_and_keeps_the_ends():
    assert distribute(BOXES, "x") == {"a": (0, 0), "b": (90, 100), "c": (200, 40)}
    assert distribute(BOXES, "y") == {"a": (0, 0), "b": (30, 100), "c": (200, 45)}


def test_too_few_boxes_stay_put():
    assert align({}, "left") == distribute({}, "x") == {}
    assert distribute({1: (3, 4, 10, 10)}, "y") == {1: (3, 4)}


def test_text_widths():
    assert sizes.text_width("iii", 15) < sizes.text_width("WWW", 15) / 3
    assert sizes.text_width("天気", 15) == 30
    assert sizes.text_width("e\N{COMBINING ACUTE ACCENT}", 15) == sizes.text_width("e", 15)


def test_long_names_stay_distinct_at_their_ends():
    one, other = (sizes.shown("x" * 100 + end) for end in "12")
    assert one != other
    assert len(one) <= 24
    assert sizes.shown("x" * 24) == "x" * 24


def test_a_variable_is_a_circle_until_its_name_needs_more():
    assert sizes.variable_size(Variable("X1")) == (44, 44)
    assert sizes.variable_size(Variable("Pollution"))[0] > sizes.text_width("Pollution", 15) + 20


def test_belief_heights():
    variables = [
        Variable("a", 1),
        Variable("a", 4),
        Variable("a", 5),
        Variable("a", continuous=True),
    ]
    assert list(map(sizes.belief_height, variables)) == [14, 56, 28, 28]


def test_scope_labels():
    assert sizes.scope_label("ABC") == "A, B, C"
    assert sizes.scope_label(()) == "∅"
    assert sizes.scope_label(["a" * 20, "b" * 20, "c"]) == "a" * 20 + " +2"


def test_chips_fit_side_by_side_in_their_cluster():
    cluster = Cluster("1", ("A",), tuple(f"factor {k}" for k in range(7)))
    chips = sizes.factor_chips(cluster)
    assert [text for text, _, _ in chips] == [*cluster.factors[:4], "+3"]
    half = sizes.cluster_size(cluster)[0] / 2
    sides = [offset + sign * width / 2 for _, offset, width in chips for sign in (-1, 1)]
    assert all(left < right for left, right in pairwise([-half, *sides, half]))
