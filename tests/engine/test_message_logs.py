"""Logs from other people's code: reading them, replaying them, and naming their mistakes."""

import csv
import io
import json
import math

import numpy as np
import pytest

from sepset import Factor, FormatError, GaussianFactor, Model, Options, Variable, bethe, formats
from sepset.builders import junction_tree, ltrip
from sepset.explain.message_log import log_lines, reading_log
from sepset.explain.replay import auditing
from sepset.passing.slices import finished
from sepset.trace import Trace
from tests import student
from tests.random_models import random_model

TRIANGLE = formats.read(json.dumps(student.TRIANGLE).encode(), "t.sepset.json").model
PAIR = Model([Variable("A"), Variable("B")], [Factor("f", "AB", [1, 2, 3, 4])])


def audit(text, model=TRIANGLE, graph=None, **options):
    graph = graph or bethe(model)
    data = text if isinstance(text, bytes) else text.encode()
    log = finished(reading_log(data, model, graph))
    return finished(auditing(model, graph, log, Options(**options)))


def round_trip(model, graph, count=60, **options):
    trace = Trace(model, graph, Options(**options))
    trace.seek(count)
    text = "".join(log_lines(trace))
    if trace.length:
        options["damping"] = trace.damping
        assert audit(text, model, graph, **options)[:2] == (trace.length, None)
    return text


@pytest.mark.parametrize("flooding", [False, True])
@pytest.mark.parametrize("form", ["{!r}", "{:.3f}", "{:.2e}", "{:.1%}"])
def test_a_right_log_passes_however_it_is_rounded(flooding, form):
    rows = student.messages(student.TRIANGLE, flooding=flooding)
    assert audit(student.as_csv(rows, form))[:3] == (42, None, flooding)


@pytest.mark.parametrize("flooding", [False, True])
@pytest.mark.parametrize("mistake", student.MISTAKES)
def test_each_planted_mistake_is_found_and_named(mistake, flooding):
    right = student.messages(student.TRIANGLE, flooding=flooding)
    wrong = student.messages(student.TRIANGLE, mistake, 30, flooding=flooding)
    first = next(n for n in range(42) if not np.allclose(right[n][3], wrong[n][3]))
    agreed, marking, *_ = audit(student.as_csv(wrong))
    assert agreed == first
    assert [hint.kind for hint in marking.hints] == [mistake]


@pytest.mark.parametrize("values", ["ordinary", "ties and zeros", "extreme"])
def test_our_own_logs_pass(values):
    for seed in range(24):
        model = random_model(seed, values, forest=seed % 2 == 0)
        round_trip(
            model,
            (bethe, ltrip, junction_tree)[seed % 3](model),
            reduction="max" if seed % 5 == 0 else "sum",
            schedule=("auto", "flooding", "random", "residual")[seed // 2 % 4],
            damping=0.3 * (seed % 7 < 2),
        )


@pytest.mark.parametrize("evidence", [{}, {"z": 1.5}])
@pytest.mark.parametrize("build", [bethe, ltrip, junction_tree])
def test_gaussian_logs_pass(build, evidence):
    factors = [
        GaussianFactor(a + b, [a, b], [[3, -3], [-3, 3]], [1, -1])
        for a, b in ("xy", "yz", "zx", "zw")
    ]
    factors.append(GaussianFactor("prior", ["x"], [[0.7]], [2]))
    model = Model([Variable(name, continuous=True) for name in "wxyz"], factors, evidence)
    round_trip(model, build(model), damping=0.2)


def test_names_are_never_formulas_and_come_back_whole():
    names = ["=1+1", "-x", "@a,b", "'q", " lead", 'say "hi"', "a;b"]
    model = Model([Variable(name) for name in names], [Factor("+f", names, range(1, 129))])
    cells = [
        cell for row in csv.reader(io.StringIO(round_trip(model, bethe(model)))) for cell in row
    ]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


@pytest.mark.parametrize(
    "text",
    [
        "from,to,values\nf,A,3,7\n",
        "My run\n\nSource;Target;Value 1;Value 2;Note\r\nf;A;0,3;0,7;fine\r\n;;;;\r\n",
        "\ufeffstep\tfrom\tto\tv0\tv1\tv2\n1\tf\tA\t30%\t70%\t\n".encode("utf-16-le"),
        "from, to, values\nf, A, 3/10, 7/10\n",
        "v2,to,v1,from\n7,A,3,f\n# done\n",
        "from,to,values\nf,A,[0.3, 0.7]\n",
        "from,to,values\nf,A,[3. 7.]\n",
        "from,to,values\nf,A,3e-900,7e-900\n",
        f"from,to,log values\nf,A,{math.log(3) - 5000},{math.log(7) - 5000}\n",
    ],
)
def test_a_log_as_people_save_it(text):
    assert audit(text, PAIR)[:2] == (1, None)


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ("0.4,0.6", "At A = 0 it should be 0.3, but is 0.4."),
        ("0.3001,0.6999", "At A = 0 it should be 0.3, but is 0.3001."),
        ("0.3,nan", "At A = 1 it should be 0.7, but is negative or not a number."),
        ("-3,-7", "At A = 0 it should be 0.3, but is negative or not a number."),
        ("0,0", "At A = 0 it should be 0.3, but is 0."),
        ("1,2,3", "It should have 2 values, but has 3."),
    ],
)
def test_what_differs_is_said(values, said):
    assert audit(f"from,to,values\nf,A,{values}\n", PAIR).marking.describe() == said


def test_the_one_wrong_cell_is_found_though_it_shifts_the_total():
    model = Model([Variable("A", 4)], [Factor("f", "A", [1, 2, 3, 4])])
    assert audit("from,to,values\nf,A,10,20,99,40\n", model).marking.first == 2


def test_a_wrong_log_value_is_not_excused_by_its_size():
    assert audit("from,to,log values\nf,A,-50000.91234,-50000.51234\n", PAIR).marking


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("f,A,3,7\n", "needs a header"),
        ("from,to,values\n", "no messages"),
        ("from,to,values\nf,A,3,7\ng,A,1,1\n", "Line 3: The graph has no node 'g'"),
        ("from,to,values\nA,B,1,1\n", "Line 2: No edge joins 'A' to 'B'"),
        ("from,to,values\nf,A,3,seven\n", "Line 2: 'seven' is not a number"),
        ("from,to,variables,values\nf,A,B,3,7\n", "carries {A}, not 'B'"),
    ],
)
def test_a_bad_log_is_refused_with_its_cause(text, said):
    with pytest.raises(FormatError, match=said):
        audit(text, PAIR)
