import io
import math
from dataclasses import replace

import numpy as np
import pytest

from sepset import Factor, LimitError, Model, ModelError, Variable, solve

pd = pytest.importorskip("pandas")

VARIABLES = [Variable("rain", ["no", "yes"]), Variable("hose", 3), Variable("wet", ["dry", "damp"])]
SCOPE = ["rain", "hose", "wet"]
CELLS = np.arange(1, 13).reshape(2, 3, 2) / 8
LONG = pd.DataFrame(
    [(["no", "yes"][r], h, ["dry", "damp"][w], p) for (r, h, w), p in np.ndenumerate(CELLS)],
    columns=[*SCOPE, "f"],
).sample(frac=1, random_state=0)
WIDE = LONG.pivot(index=["rain", "hose"], columns="wet", values="f")


def csv(text, **options):
    return pd.read_csv(io.StringIO(text), **options)


def placed(factor, variables=VARIABLES):
    [table] = Model(variables, [factor]).factors
    return table.reordered([variable.name for variable in variables]).values


LAYOUTS = {
    "long": (LONG, {}),
    "long with categories": (LONG.astype({"rain": "category", "hose": "category"}), {}),
    "long of nullable types": (LONG.convert_dtypes(), {}),
    "long with states as floats": (LONG.astype({"hose": float}), {"value": "f"}),
    "long with other columns": (
        LONG.assign(note="x", id=range(12)),
        {"scope": SCOPE, "value": "f"},
    ),
    "long with a child": (LONG, {"child": "wet"}),
    "long from a file": (csv(LONG.to_csv()), {}),
    "long typed with spaces": (csv(LONG.to_csv(index=False).replace(",", ", ")), {}),
    "long with a spreadsheet's blanks": (
        csv(LONG.to_csv(index=False).replace("\n", ",\n") + ",,,,"),
        {},
    ),
    "long with the numbers first": (LONG.rename(columns={"f": "p"})[["p", *SCOPE]], {}),
    "indexed": (LONG.set_index(SCOPE), {}),
    "series": (LONG.groupby(SCOPE)["f"].sum(), {}),
    "wide": (WIDE, {}),
    "wide, turned": (WIDE.T, {}),
    "wide under a heading": (LONG.pivot_table(["f"], ["rain", "hose"], "wet"), {}),
    "wide from a file": (csv(WIDE.to_csv()), {"scope": SCOPE}),
    "wide with an index": (csv(WIDE.to_csv(), index_col=[0, 1]), {"child": "wet"}),
    "wide, half indexed": (csv(WIDE.to_csv(), index_col=1), {"child": "wet"}),
    "wide, reset": (WIDE.reset_index(), {"scope": SCOPE}),
    "logs": (LONG.assign(f=np.log(LONG["f"])), {"logs": True}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_table(layout):
    frame, options = LAYOUTS[layout]
    np.testing.assert_allclose(placed(Factor.from_frame("f", frame, **options)), CELLS)


def test_labels_outlast_a_new_name_or_order():
    factor = Factor.from_frame("f", LONG)
    for changed in replace(factor, name="g"), factor.reordered(["wet", "rain", "hose"]):
        np.testing.assert_allclose(placed(changed), CELLS)


def test_a_bare_matrix_has_its_rows_first():
    frame = csv(",damp,dry\nyes,1,2\nno,3,4")
    factor = Factor.from_frame("f", frame, ["rain", "wet"])
    assert placed(factor, VARIABLES[::2]).tolist() == [[4, 3], [2, 1]]


def test_counts_are_filled_even_for_a_state_that_never_came():
    cases = pd.DataFrame({"rain": ["yes", "yes", "no"], "hose": [2, 2, 0]})
    sizes = cases.groupby(["rain", "hose"]).size()
    for counts in cases.value_counts(), cases.value_counts().reset_index(), sizes.reset_index():
        factor = Factor.from_frame("f", counts, fill=0)
        assert placed(factor, VARIABLES[:2]).tolist() == [[1, 0, 0], [0, 0, 2]]


def test_a_parent_whose_states_are_numbers_is_no_state_of_the_child():
    factor = Factor.from_frame("f", csv("hose,dry,damp\n1,1,0\n0,0.2,0.8\n2,0,1"), child="wet")
    assert placed(factor, VARIABLES[1:]).tolist() == [[0.2, 0.8], [1, 0], [0, 1]]
    certain = Factor.from_frame("f", csv("rain,a,b,c\nno,0,0.5,0.5\nyes,1,0,0"), child="x")
    assert Model(factors=[certain]).variable("x").states == ("a", "b", "c")


def test_frames_alone_make_a_model():
    prior = Factor.from_frame("p", pd.Series({"yes": 0.2, "no": 0.8}), ["rain"])
    table = Factor.from_frame("q", csv("rain,dry,damp\nno,0.9,0.1\nyes,0.2,0.8"), child="wet")
    model = Model(factors=[prior, table])
    assert model.variables == (Variable("rain", ["yes", "no"]), Variable("wet", ["dry", "damp"]))
    assert solve(model).marginals["wet"][1] == pytest.approx(0.2 * 0.8 + 0.8 * 0.1)


@pytest.mark.parametrize(
    ("frame", "options", "cause"),
    [
        (LONG.sort_index()[1:], {}, "no number for rain = no, hose = 0, wet = dry"),
        (LONG[LONG["hose"] > 0], {}, "no number for hose = 0"),
        (pd.concat([LONG, LONG[:1]]), {}, "more than one number"),
        (LONG.replace({"no": "No", "yes": "Yes", "dry": "a", "damp": "b"}), {}, "has no state"),
        (LONG.assign(g=1.5), {}, "which of rain, hose, wet, f and g"),
        (csv(WIDE.to_csv()), {}, "name that variable as the child"),
        (csv("rain,p\nNone,1\nyes,2"), {}, "keep_default_na"),
        (csv('rain,p\nno,"0,5"\nyes,"0,5"'), {"value": "p"}, "not all numbers"),
        (pd.crosstab(LONG["rain"], LONG["wet"], margins=True), {}, "has totals"),
        (pd.crosstab(LONG["rain"], LONG["wet"], margins=True, normalize="index"), {}, "has totals"),
        (LONG.pivot_table("f", "rain", "wet", margins=True), {}, "has totals"),
        (csv(WIDE.to_csv()), {"child": "wet"}, "whether 'hose' is a variable or a state"),
        (LONG[LONG["hose"] > 0], {"fill": -1}, "can't be filled with -1"),
        (pd.Series({"no": 1, "yes": 2}), {}, "Give the scope"),
        (WIDE, {"scope": ["rain", "wet"]}, "hose, which the scope lacks"),
        (LONG.assign(f=-1.0), {}, "negative"),
        (LONG[:0], {}, "some numbers"),
        ([1, 2], {}, "needs a DataFrame"),
    ],
)
def test_a_doubtful_frame_is_refused(frame, options, cause):
    with pytest.raises(ModelError, match=cause):
        Model(VARIABLES, [Factor.from_frame("f", frame, **options)])


@pytest.mark.parametrize(
    "logs",
    [
        [[0, -1], [-math.inf, 2]],
        [[-2000, -2001], [-2002.5, -math.inf]],
        [[800, 799], [1, 798]],
        [[800, -500], [-501, -500.5]],
        [[-50_000, -50_001], [-50_002, -50_000]],
    ],
)
@pytest.mark.parametrize("seen", [None, 1])
def test_logs_keep_every_ratio_and_log_z(logs, seen):
    model = Model([Variable("A"), Variable("B")], [Factor.from_logs("f", "AB", logs)])
    result = solve(model, evidence={"A": seen})
    columns = np.logaddexp.reduce(np.array(logs, float)[seen or 0 :])
    log_z = np.logaddexp.reduce(columns)
    assert result.log10_z == pytest.approx(log_z / math.log(10), abs=1e-9)
    np.testing.assert_allclose(result.marginals["B"], np.exp(columns - log_z), 1e-9, 1e-300)


def test_logs_too_far_apart_for_a_table_never_make_a_loop():
    with pytest.raises(LimitError, match="give -inf"):
        Factor.from_logs("f", "AB", [[0, -10_000], [1, 2]])
    opposed = [Factor.from_logs("f", "A", [0, -10_000]), Factor.from_logs("g", "A", [-10_001, 0])]
    result = solve(Model([Variable("A")], opposed), "bethe")
    assert result.marginals["A"][1] == pytest.approx(math.e / (1 + math.e))


def test_far_logs_keep_their_labels_and_their_fill():
    logs = pd.Series({2: -2000.0, 0: -2001.0}).rename_axis("hose")
    model = Model(VARIABLES[1:2], [Factor.from_frame("f", logs, logs=True, fill=-2002)])
    weights = np.exp([-1, -2, 0])
    np.testing.assert_allclose(solve(model).marginals["hose"], weights / weights.sum())


@pytest.mark.parametrize(
    ("log", "error"), [(math.nan, ModelError), (math.inf, ModelError), (-1e30, LimitError)]
)
def test_logs_that_mean_nothing_are_refused(log, error):
    with pytest.raises(error, match="has a log"):
        Factor.from_logs("f", "A", [0, log])
