import doctest

import pytest

from tests.oracle import CASES


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("library.md", 20),
        ("questions.md", 8),
        ("hard-models.md", 8),
        ("network.md", 5),
        ("sparse.md", 8),
        ("other-libraries.md", 5),
    ],
)
def test_the_examples_in_the_manual_run(name, least):
    page = CASES.parents[1] / "docs" / name
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > least) == (0, True)
