"""Square lattices: Ising and Potts grids, denoising, and Gaussian grids, read back as images."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sepset.errors import ModelError
from sepset.generators.jobs import (
    MAX_STATES,
    PITCH,
    Beliefs,
    JobData,
    Mismatch,
    favourites,
    repeated,
    require_size,
    stacked,
    variables_in,
)
from sepset.model import AnyFactor, Array, Document, Factor, Json, Model, Point, Variable, plain
from sepset.model.arguments import plain_arguments
from sepset.model.document import Positions
from sepset.templates import TEMPLATES, Parameter
from sepset.text import is_number, read_real
from sepset.text.reprs import brief

_PITCH = 0.9 * PITCH
_FIELD = Parameter("field", "The field", 0, domain="exponent")
_FRUSTRATION = Parameter("frustration", "The share of reversed couplings", 0)


@plain_arguments
def ising_grid(
    rows: int,
    columns: int,
    states: int = 2,
    coupling: float = 0.5,
    field: float = 0.0,
    disorder: float = 0.0,
    frustration: float = 0.0,
    seed: int = 0,
) -> Document:
    """An Ising grid, or with more than two states a Potts grid, whose field favours the last.

    Each site's field is off by up to `disorder`. A coupling is reversed with chance `frustration`.
    """
    require_size(states, "states", MAX_STATES)
    _FIELD.checked(abs(field) + abs(disorder))
    _FRUSTRATION.checked(frustration)
    chance = random.Random(seed)
    alike, unlike = (_coupling(states, sign * coupling) for sign in (1, -1))

    def site(name: str, variable: Variable, _: int) -> AnyFactor:
        strength = field + round(disorder * chance.uniform(-1, 1), 6)
        if states == 2:
            return TEMPLATES["ising"].make(name, [variable], {"field": strength})
        return Factor(name, [variable.name], [*[1] * (states - 1), np.exp(strength)])

    def bond(name: str, one: Variable, other: Variable) -> AnyFactor:
        table, shared = (unlike, "−J") if chance.random() < frustration else (alike, "J")
        return repeated(table, name, [one.name, other.name], shared)

    title = "Ising grid" if states == 2 else "Potts grid"
    return _lattice(title, rows, columns, Variable("x", states), site, bond)


@plain_arguments
def denoising(
    picture: str | Sequence[Sequence[str]], coupling: float = 0.7, error: float = 0.1
) -> Document:
    """The clean picture behind a noisy one, whose pixels are each wrong with chance `error`.

    A picture is rows of characters, such as . and #, or of numbers with spaces between them.
    """
    pixels = _pixels(picture) if isinstance(picture, str) else picture
    if len(widths := {len(row) for row in pixels}) != 1:
        raise ModelError("The picture needs rows of one length. Draw blank pixels as dots.")
    flat = [pixel for row in pixels for pixel in row]
    palette = sorted(set(flat), key=_darkness)
    if not 2 <= len(palette) <= 16:
        raise ModelError(f"The picture needs 2 to 16 kinds of pixel, but has {len(palette)}.")
    clean, table = Variable("x", palette), _coupling(len(palette), coupling)
    ends = [clean, Variable("y", palette)]
    channel = TEMPLATES["noisy-channel"].table("channel", ends, {"error": error})
    seen = [palette.index(pixel) for pixel in flat]

    def site(name: str, variable: Variable, number: int) -> AnyFactor:
        return Factor(name, [variable.name], channel.values[:, seen[number]])

    def bond(name: str, one: Variable, other: Variable) -> AnyFactor:
        return repeated(table, name, [one.name, other.name], "J")

    return _lattice("Denoising", len(pixels), widths.pop(), clean, site, bond, picture=[*seen])


@plain_arguments
def gaussian_grid(
    measurements: ArrayLike, measurement_noise: float = 1.0, roughness: float = 1.0
) -> Document:
    """A measured surface whose neighbours differ by normal noise of deviation `roughness`."""
    values = plain.frozen_numbers(measurements, "The measured surface")
    if values.ndim != 2:
        raise ModelError("The measurements must be a matrix.")

    def site(name: str, variable: Variable, number: int) -> AnyFactor:
        reading = {"value": values.flat[number], "deviation": measurement_noise}
        return TEMPLATES["measurement"].make(name, [variable], reading)

    def bond(name: str, one: Variable, other: Variable) -> AnyFactor:
        return TEMPLATES["linear"].make(name, [one, other], {"deviation": roughness})

    rows, columns = values.shape
    return _lattice("Gaussian grid", rows, columns, Variable("x", continuous=True), site, bond)


def _coupling(states: int, coupling: float) -> Factor:
    pair = [Variable("one", states), Variable("other", states)]
    return TEMPLATES["ising" if states == 2 else "potts"].table("J", pair, {"coupling": coupling})


def _pixels(picture: str) -> list[list[str]]:
    lines = [words for line in picture.replace(",", " ").splitlines() if (words := line.split())]
    apart = all(len(w) > 1 and all(len(p) == 1 or is_number(p) for p in w) for w in lines)
    return lines if apart else [list("".join(words)) for words in lines]


def _darkness(pixel: str) -> tuple[bool, float, str]:
    return pixel not in ".-_", read_real(pixel) if is_number(pixel) else 0, pixel


def _lattice(
    title: str,
    rows: int,
    columns: int,
    like: Variable,
    site: Callable[[str, Variable, int], AnyFactor],
    bond: Callable[[str, Variable, Variable], AnyFactor],
    **details: Json,
) -> Document:
    """Variable x2_3 has the factor f2_3, a bond h2_3 to its right and a bond v2_3 below it."""
    require_size(max(rows, 0) * max(columns, 0), "sites")
    labels = {(r, c): f"{r + 1}_{c + 1}" for r in range(rows) for c in range(columns)}
    variables = {place: replace(like, name=f"x{label}") for place, label in labels.items()}
    factors: list[AnyFactor] = []
    points: dict[str, Point] = {}
    for number, ((row, column), label) in enumerate(labels.items()):
        here = variables[row, column]
        factors.append(site(f"f{label}", here, number))
        points[f"f{label}"] = (_PITCH * (column - 0.3), _PITCH * (row - 0.3))
        for prefix, down, right in (("h", 0, 1), ("v", 1, 0)):
            if there := variables.get((row + down, column + right)):
                factors.append(bond(prefix + label, here, there))
                points[prefix + label] = (
                    _PITCH * (column + right / 2),
                    _PITCH * (row + down * 0.6),
                )
    sites = {v.name: (_PITCH * column, _PITCH * row) for (row, column), v in variables.items()}
    job: Json = {"kind": "grid", "columns": columns, "variables": [*sites], **details}
    model = Model(variables.values(), factors)
    return Document(model, title, "", Positions(sites, points), {"job": job})


@brief
class Image(NamedTuple):
    """A discrete grid. `probabilities` is (rows, columns, states), with NaN for no belief.

    `likeliest` is each pixel's state, or None for a tie. `picture` is the noisy one, if any.
    """

    states: tuple[str, ...]
    probabilities: Array
    likeliest: list[list[int | None]]
    picture: list[list[int]] | None

    @property
    def shades(self) -> Array:
        """(rows, columns): the expected state, from 0 for the first to 1 for the last."""
        return self.probabilities @ np.linspace(0, 1, len(self.states))


@brief
class Surface(NamedTuple):
    """A Gaussian grid. Each array is (rows, columns), with NaN where there is no belief yet."""

    means: Array
    variances: Array


def read_grid(model: Model, job: JobData, beliefs: Beliefs) -> Image | Surface:
    names, states = variables_in(job, model)
    columns = job.get("columns")
    if type(columns) is not int or columns < 1 or len(names) % columns:
        raise Mismatch
    flat = stacked(beliefs, names, states)
    cube = flat.reshape(-1, columns, flat.shape[1])
    if not states:
        return Surface(cube[..., 0], cube[..., 1])
    starts = range(0, len(names), columns)
    likeliest, seen = favourites(flat), job.get("picture")
    picture = None
    if isinstance(seen, list):
        pixels = [pixel for pixel in seen if type(pixel) is int and 0 <= pixel < len(states)]
        if not len(pixels) == len(seen) == len(names):
            raise Mismatch
        # Pixels count through the palette from light to dark, however the states have been moved.
        positions = [states.index(state) for state in sorted(states, key=_darkness)]
        pixels = [positions[pixel] for pixel in pixels]
        picture = [pixels[start : start + columns] for start in starts]
    return Image(states, cube, [likeliest[start : start + columns] for start in starts], picture)
