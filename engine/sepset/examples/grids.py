"""Examples on lattices, which are full of loops."""

from sepset.generators import denoising, gaussian_grid, ising_grid
from sepset.model import Document

from .annotation import annotated

_NOISY_LETTER = """
..........
.########.
.##.#####.
.#####.##.
...####...
#..####..#
...#.##...
...####.#.
.#.####...
..........
"""


def noisy_picture() -> Document:
    return annotated(
        denoising(_NOISY_LETTER, coupling=0.6, error=0.1),
        "This is a letter T with 7 of its 100 pixels flipped. Each pixel has a factor that favours"
        " what was seen, and one with each neighbour that favours agreeing. Run, and the"
        " neighbours outvote every flipped pixel. The couplings share one table: select h1_1,"
        " lower its coupling to 0.1, and all of the noise stays.",
        schedule="flooding",
    )


def frustrated() -> Document:
    return annotated(
        ising_grid(4, 4, coupling=1.5, disorder=0.5, frustration=0.5, seed=6),
        "Some neighbours here want to agree and others to differ, and no assignment pleases them"
        " all. Run it: under flooding the beliefs swing back and forth, and never settle. Press Add"
        " damping, which sets it to 0.5, so that each message moves only halfway to its new value,"
        " and the run converges. Settled is not the same as right: the Beliefs tab shows the"
        " errors.",
        schedule="flooding",
    )


def surface() -> Document:
    heights = [[0, 1, 1, 2], [1, 4, 2, 2], [1, 2, 3, 5], [2, 2, 4, 4]]
    return annotated(
        gaussian_grid(heights, measurement_noise=2, roughness=0.7),
        "Sixteen noisy measurements of a smooth surface. Run, and check the Beliefs tab."
        " In spite of the loops, every mean converges to the exact one: 2.20 for x2_2. Every"
        " deviation comes out too small: 0.448 for x2_2, where the truth is 0.624. The messages"
        " into a variable are treated as independent, but the loops make them overlap.",
        schedule="flooding",
    )
