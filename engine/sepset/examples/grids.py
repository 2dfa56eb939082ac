"""Examples on lattices, which are full of loops."""

from sepset.generators import denoising, gaussian_grid, ising_grid
from sepset.model import Document

from .annotation import annotated, numbered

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
        numbered(
            "[See the picture](do: factor-graph; reset; show Result): a letter T with 7 of"
            " its 100 pixels flipped. Each pixel has a factor that favours what was seen, and"
            " one with each neighbour that favours agreeing.",
            "[Run it](do: factor-graph; set h1_1 coupling 0.6; run; show Result), and the"
            " neighbours outvote every flipped pixel.",
            "The couplings share one table. [Weaken it to 0.1](do: factor-graph; set h1_1"
            " coupling 0.1; run; show Result), and all of the noise stays.",
        ),
        schedule="flooding",
    )


def frustrated() -> Document:
    return annotated(
        ising_grid(4, 4, coupling=1.5, disorder=0.5, frustration=0.5, seed=6),
        numbered(
            "Some neighbours here want to agree and others to differ, and no assignment"
            " pleases them all. [Run it](do: factor-graph; damping 0; run; show Plots): under"
            " [flooding](see: flooding) the beliefs swing back and forth, and never settle.",
            "[Damp it by 0.5](do: factor-graph; damping 0.5; run; show Plots). Each message"
            " now moves only halfway to its new value, and the run [converges](see:"
            " converged).",
            "Settled is not the same as right. [Show the errors](do: factor-graph; damping"
            " 0.5; run; show Beliefs).",
        ),
        schedule="flooding",
    )


def surface() -> Document:
    heights = [[0, 1, 1, 2], [1, 4, 2, 2], [1, 2, 3, 5], [2, 2, 4, 4]]
    return annotated(
        gaussian_grid(heights, measurement_noise=2, roughness=0.7),
        numbered(
            "Sixteen noisy measurements of a smooth surface. [Run it](do: factor-graph; run;"
            " select x2_2). In spite of the loops, every mean converges to the exact one: 2.20"
            " for x2_2.",
            "[Look at the deviations](do: factor-graph; run; show Beliefs). Every one comes"
            " out too small: 0.448 for x2_2, where the truth is 0.624. The messages into a"
            " variable are treated as independent, but the loops make them overlap.",
        ),
        schedule="flooding",
    )
