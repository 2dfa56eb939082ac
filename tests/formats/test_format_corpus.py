"""Public files, where they are at hand: twins in two formats must hold the same tables."""

from pathlib import Path

import numpy as np
import pytest

from sepset import FormatError, formats

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"

pytestmark = pytest.mark.skipif(not CORPUS.is_dir(), reason="The corpus of public files is absent.")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("bif/alarm.bif", "net/bnlearn-alarm.net"),
        ("bif/child.bif", "net/bnlearn-child.net"),
        ("bif/javabayes-alarm.bif", "xmlbif/javabayes-alarm.xml03"),
        ("xdsl/CancerOR2.xdsl", "xdsl/CancerOR2_CPT.xdsl"),
    ],
)
def test_twin_files_agree(one, other):
    model, twin = formats.load(CORPUS / one), formats.load(CORPUS / other)
    assert set(model.variables) == set(twin.variables)
    for table in model.factors:
        assert table.scope == twin.factor(table.name).scope
        np.testing.assert_allclose(table.values, twin.factor(table.name).values, atol=1e-9)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("bif/carpo.bif", "noisy-MAX"),
        ("xmlbif/javabayes-alarm-v02.xml", "Line 585"),
        ("dne/unsupported/CostOfTesting.dne", "decision"),
        ("net/unsupported/amidst-IS.net", "continuous"),
        ("xdsl/unsupported/Pinball.xdsl", "decision"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(name, cause):
    with pytest.raises(FormatError, match=cause):
        formats.load(CORPUS / name)
