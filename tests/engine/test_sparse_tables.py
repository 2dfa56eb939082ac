"""Sparse and parity potentials and factors do what their dense twins do."""

import itertools
import json
import math
import runpy

import numpy as np
import pytest

import sepset
from sepset import Factor, Model, ModelError, ParityFactor, SparseFactor, Table, Variable
from sepset.model import ParityTable, SparseTable
from sepset.model.potentials import product

SIZES = dict(zip("ABCDEFG", (2, 2, 2, 2, 3, 4, 1), strict=True))


def some(rng, names, fewest=0):
    return tuple(map(str, rng.permutation(list(names))[: rng.integers(fewest, len(names) + 1)]))


def random_table(rng, zeros=0.5):
    scope = some(rng, SIZES)[:4]
    shape = [SIZES[name] for name in scope]
    logs = np.where(rng.random(shape) < zeros, -np.inf, 5 * rng.normal(size=shape))
    return Table(scope, logs, rng.normal())


def assert_same(table, twin):
    assert table.scope == twin.scope
    assert table.logs + table.log_scale == pytest.approx(twin.logs + twin.log_scale)


@pytest.mark.parametrize("seed", range(60))
def test_products_and_marginals_are_those_of_dense_tables(seed):
    rng = np.random.default_rng(seed)
    tables = [random_table(rng, rng.choice([0, 0.3])) for _ in range(3)]
    tables = [SparseTable.of(table) if rng.random() < 0.6 else table for table in tables]
    if seed % 2:
        tables.append(
            ParityTable(some(rng, "ABCD"), rng.permutation([0.5, rng.choice([-np.inf, 2])]))
        )
    whole = product(tables)
    twin = product([Table(table.scope, table.logs, table.log_scale) for table in tables])
    assert_same(whole, twin)
    assert whole.is_dense == all(table.is_dense for table in tables)
    assert (whole.row_count, whole.is_zero) == (twin.row_count, twin.is_zero)
    assert whole.log_total == pytest.approx(twin.log_total)
    assert_same(whole.normalised(), twin.normalised())
    assert_same(whole**0.5, twin**0.5)
    for reduction in ("sum", "max"):
        kept = some(rng, whole.scope)
        assert_same(whole.marginal(kept, reduction), twin.marginal(kept, reduction))
    states = {name: rng.integers(size, size=5) for name, size in SIZES.items()}
    assert whole.logs_at(states) == pytest.approx(twin.logs_at(states))
    fixed = {name: states[name][0] for name in some(rng, SIZES)}
    assert_same(whole.given(fixed), twin.given(fixed))


@pytest.mark.parametrize("shared", [0, 1, 5, 60])
def test_rows_are_matched_on_more_states_than_an_integer_can_number(shared):
    rng = np.random.default_rng(shared)
    stems = rng.integers(9, size=(6, shared)).repeat(2, 0)
    stems[::2, -1:] = 0
    one, other = (
        SparseTable(
            (*map(str, range(shared)), own),
            (*[9] * shared, 300),
            np.c_[stems[rng.integers(start, start + 9, size=20)], 280 + np.arange(20)].astype("u2"),
        )
        for own, start in (("a", 0), ("b", 3))
    )
    left, right = one.rows.tolist(), other.rows.tolist()
    expected = [[*a, b[-1]] for a, b in itertools.product(left, right) if a[:-1] == b[:-1]]
    assert one.joined(other).rows.tolist() == expected
    assert one.join_size(other) == len(expected)
    supported = one.supported_by(other)
    assert supported.rows.tolist() == [a for a in left if any(a[:-1] == b[:-1] for b in right)]
    assert supported.supported_by(other) is supported


def test_a_check_of_a_thousand_bits_has_marginals():
    bits = tuple(map(str, range(1000)))
    priors = [Table((bit,), np.log([0.999, 0.001])) for bit in bits[1:]]
    message = product([ParityTable(bits, np.array([0, -np.inf])), *priors]).marginal(["0"])
    assert message.unnormalised[1] == pytest.approx((1 - 0.998**999) / 2)


def test_a_potential_becomes_a_factor_though_its_values_are_beyond_a_double():
    factor, log_scale = SparseFactor.of("f", Table(("A",), np.array([-2000, -np.inf, -3000]), 7))
    assert np.log(factor.weights) + log_scale == pytest.approx([-1993, -2993])
    assert factor.rows.tolist() == [[0], [2]]


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: SparseFactor("f", "AB", [[0, 1], [0, 1]]), r"the row \[0, 1\] twice"),
        (lambda: SparseFactor("f", "AB", [[0, 1], [0]]), "each of 2 states"),
        (lambda: SparseFactor("f", "AB", [[0, 0.5]]), "positions of states"),
        (lambda: SparseFactor("f", "AB", [[0, -1]]), "positions of states"),
        (lambda: SparseFactor("f", "AB", [["no", "yes"]]), "positions of states"),
        (lambda: SparseFactor("f", "AB", [[2, 0]]), "state 2 of 'A'"),
        (lambda: SparseFactor("f", "AB", [[0, 0]], [1, 2]), "one for each row"),
        (lambda: SparseFactor("f", "AB", [[0, 0]], [-1]), "negative"),
        (lambda: ParityFactor("f", "AB"), "'B' has 3"),
        (lambda: ParityFactor("f", "A", [1]), "two values"),
    ],
)
def test_a_mistaken_factor_is_refused(make, complaint):
    with pytest.raises(ModelError, match=complaint):
        Model([Variable("A"), Variable("B", 3)], [make()])


def sharers(count):
    table = Factor("f", "01", np.arange(100.0).reshape(10, 10)).values
    return [Factor(f"f{k}", "AB", table, shared="T") for k in range(count)]


@pytest.mark.parametrize(
    ("factors", "version"),
    [
        (sharers(3), 1),
        ([*sharers(1100), Factor("odd one", "AB", np.ones(100), shared="T")], 2),
        ([SparseFactor("f", "AB", [[3, 1], [0, 9]], [0.5, 2], child="B")], 2),
        ([SparseFactor("f", "AB", []), SparseFactor("g", "", [[]])], 2),
        ([SparseFactor("f", map(str, range(40)), [[0] * 40, [1] * 40])], 2),
        ([ParityFactor("f", map(str, range(40)), [0.25, 1])], 2),
    ],
)
def test_the_native_file_has_the_earliest_version_that_holds_it(factors, version, tmp_path):
    model = Model([Variable("A", 10), Variable("B", 10), *map(Variable, range(40))], factors)
    sepset.save(model, path := tmp_path / "model.json")
    assert json.loads(path.read_text())["version"] == version
    assert path.stat().st_size < 4000 + 70 * len(factors)
    loaded = sepset.load(path).factors
    for saved, read in zip(model.factors, loaded, strict=True):
        assert read.has_numbers_of(saved)
        assert (read.scope, read.child, read.shared) == (saved.scope, saved.child, saved.shared)


def test_a_script_holds_a_shared_table_once(tmp_path):
    model = Model([Variable("A", 10), Variable("B", 10)], sharers(1100))
    sepset.save(model, path := tmp_path / "model.py")
    assert path.read_text().count("98, 99") == 1
    assert runpy.run_path(str(path))["model"].factors[-1].has_numbers_of(model.factors[0])


def test_a_vast_factor_is_never_made_dense():
    with pytest.raises(sepset.LimitError, match="'c', as a dense table"):
        _ = ParityFactor("c", range(30)).table
    assert math.log2(ParityFactor("c", range(300)).potential.row_count) == 299


def test_a_state_past_255_is_not_taken_for_one_that_a_row_has():
    few = SparseFactor("few", "AB", [[1, 0], [2, 1]])
    wide = SparseFactor("wide", "ABC", [[1, 0, 0], [257, 0, 1]])
    model = Model([Variable("A", 300), Variable("B"), Variable("C")], [few, wide])
    both = product([factor.potential for factor in reversed(model.factors)])
    assert both.marginal(["C"]).unnormalised.tolist() == [1, 0]
