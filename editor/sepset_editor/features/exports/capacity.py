"""How much a worked solution holds."""

from typing import NamedTuple

from sepset import LimitError, Model


class Capacity(NamedTuple):
    """A larger model is refused. Past so many `steps`, all but the answer is left out."""

    noun: str
    variables: int
    factors: int
    edges: int
    steps: int

    def require(self, model: Model, edges: int = 0) -> None:
        for count, most, things in (
            (len(model.variables), self.variables, "variables"),
            (len(model.factors), self.factors, "factors"),
            (edges, self.edges, "edges"),
        ):
            if count > most:
                raise LimitError(f"{self.noun} for up to {most} {things}, and this has {count:,}.")


SOLUTION = Capacity("A worked solution is", variables=100, factors=200, edges=250, steps=200)
SLIDES = Capacity("Slides are", variables=40, factors=80, edges=100, steps=60)
