import doctest

from tests.oracle import CASES


def test_the_examples_in_the_manual_run():
    page = CASES.parents[1] / "docs" / "library.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 20) == (0, True)
