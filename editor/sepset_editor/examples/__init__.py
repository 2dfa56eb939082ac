"""The examples. This table is cheap to import: an example's code loads when it is built.

A document's `extras["view"]` may say where it opens: `tab` names a cluster graph (the factor
graph if absent), and `run` holds fields of `Options`.
"""

from collections.abc import Mapping
from dataclasses import replace
from pkgutil import resolve_name
from typing import NamedTuple

from sepset.document import Document


class Example(NamedTuple):
    """`source` is the "module:function" of this package that makes the document."""

    key: str
    title: str
    summary: str
    source: str

    def build(self) -> Document:
        document: Document = resolve_name(f"{__name__}.{self.source}")()
        return replace(document, name=self.title)


EXAMPLES: Mapping[str, Example] = {
    example.key: example
    for example in (
        Example(
            "five-clusters",
            "Five clusters",
            "Two legal cluster graphs, two broken ones, and the harm that they do",
            "clusters:five_clusters",
        ),
    )
}
