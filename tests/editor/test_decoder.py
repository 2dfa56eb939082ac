"""A long code runs as a decoder in the editor."""

import numpy as np

from sepset.generators import parity_code
from tests.editor.test_results import caption, opened

CHECKS = np.block([[np.roll(np.eye(11), i * j, axis=1) for j in range(6)] for i in range(3)])


def test_a_word_stops_at_a_codeword_unless_told_to_settle():
    editor = opened(parity_code(CHECKS, "01" + "0" * 64, noise=0.02))
    editor.do("run")
    trace = editor.session.trace
    assert (trace.verdict.status, len(trace.sweep_ends)) == ("feasible", 2)
    assert caption(editor) == ["A codeword, with 1 bit changed", "Approximate"]
    editor.do("set-stop", "converged")
    assert editor.session.trace.verdict.status == "converged"


def test_a_hopeless_word_is_given_up_after_fifty_sweeps():
    editor = opened(parity_code(CHECKS, channel="Gaussian", noise=0.85, seed=2))
    editor.do("run")
    trace = editor.session.trace
    assert (trace.verdict.status, len(trace.sweep_ends)) == ("not-converged", 50)
    assert "failed check" in caption(editor)[0]
