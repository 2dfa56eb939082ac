"""A grid's beliefs as pictures."""

import math
from collections.abc import Callable
from functools import partial

import htpy as h
import numpy as np
from htpy import Node
from numpy.typing import ArrayLike

from sepset.generators import Image, Surface
from sepset.model import Array
from sepset.text.wording import counted
from sepset_editor.features.debugger import Readout
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import hint
from sepset_editor.widgets.figures import lack_of
from sepset_editor.widgets.pictures import shaded

from .parts import caption, is_maximised, standing

_MOST_WRITTEN = 6
"""A surface with no longer a side than this has room for its numbers."""


def image(result: Image, reading: Readout) -> Node:
    states, last = result.states, max(len(result.states) - 1, 1)
    likeliest = np.array(result.likeliest, dtype=float)
    undecided = int(np.isnan(likeliest).sum())
    belief = "Max-marginal" if is_maximised(reading) else "Chance"
    pictures = {} if result.picture is None else {"Seen": np.divide(result.picture, last)}
    if len(states) == 2:
        pictures[f"{belief} of {states[1]}"] = result.shades
    else:
        pictures[f"{belief} of the likeliest"] = result.probabilities.max(axis=2)
    pictures["Likeliest"] = likeliest / last
    title = "{} × {} sites".format(*likeliest.shape)
    if undecided:
        title = f"{counted(undecided, 'site')} undecided"
    elif result.picture is not None:
        title = f"{counted(int(np.not_equal(result.picture, likeliest).sum()), 'pixel')} changed"
    return [
        caption(title, standing(reading)),
        h.div(".result-pictures")[(_figure(*entry) for entry in pictures.items())],
        hint(f"Blank is “{states[0]}”, solid is “{states[-1]}”, and hatched is undecided."),
    ]


def surface(result: Surface, reading: Readout) -> Node:
    means, variances = result
    unknown = int(np.isnan(means).sum())
    indefinite = bool(reading.verdict and reading.verdict.indefinite)
    if max(means.shape) <= _MOST_WRITTEN:
        pictures = _written(means, variances)
    else:
        least = math.sqrt(np.nanmin(variances, initial=1))
        pictures = h.div(".result-pictures")[
            _ranged("Mean", means, partial(figures.on_scale_of, least)),
            _ranged("Variance", variances, _variance),
        ]
    return [
        caption("Means and variances", standing(reading)),
        pictures,
        hint(f"{lack_of(counted(unknown, 'site'), indefinite)}.") if unknown else None,
    ]


def _figure(title: str, shades: ArrayLike) -> Node:
    return h.figure[shaded(shades, title), h.figcaption(".hint")[title]]


def _stretched(values: Array) -> tuple[Array, float, float]:
    """The values from 0 to 1, and the least and the greatest. NaN stays."""
    known = values[~np.isnan(values)]
    low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 0.0)
    return (values - low) / (high - low or 1), low, high


def _variance(value: float) -> str:
    return figures.on_scale_of(value, value)


def _ranged(title: str, values: Array, write: Callable[[float], str]) -> Node:
    shades, low, high = _stretched(values)
    ends = "" if np.isnan(values).all() else f", {write(low)} to {write(high)}"
    return _figure(title + ends, shades)


def _written(means: Array, variances: Array) -> Node:
    def cell(mean: float, variance: float, shade: float) -> Node:
        if np.isnan(mean):
            return h.td["–"]
        return h.td(style=f"--shade:{shade:.2f}")[
            h.strong[figures.on_scale_of(math.sqrt(variance), mean, 2)],
            h.small[_variance(variance)],
        ]

    rows = zip(means, variances, _stretched(means)[0], strict=True)
    return h.table(".result-surface", aria_label="Each site's mean, above its variance")[
        (h.tr[(cell(*site) for site in zip(*row, strict=True))] for row in rows)
    ]
