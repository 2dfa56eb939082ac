"""Examples of decoding."""

import numpy as np

from sepset.generators import parity_code
from sepset.model import Document

from .annotation import annotated, numbered


def hamming() -> Document:
    return annotated(
        parity_code("1110100\n0111010\n1011001", received="1100101", noise=0.1),
        numbered(
            "The word 1100101 came through a channel that flips one bit in ten. [Sweep"
            " once](do: factor-graph; reset; sweep; show Result). It fails [checks](see:"
            " parity check) 1 and 2, and b2 is the only bit in both of them and not in check"
            " 3.",
            "[Run it](do: factor-graph; run; show Result), and the checks outvote b2's"
            " channel: the word decodes to 1000101.",
            "The graph has short loops, so the confidence is off. [Compare the beliefs](do:"
            " factor-graph; run; show Beliefs): P(b2=1) ends at 0.387, where the exact answer"
            " is 0.276.",
        ),
        schedule="flooding",
    )


def ldpc() -> Document:
    # An array code: block (i, j) is the 5×5 identity, turned by i·j places.
    checks = np.block([[np.roll(np.eye(5), i * j, axis=1) for j in range(4)] for i in range(3)])
    voltages = [
        *(1.1, -0.4, 1.3, 0.6, 1.1, 1.7, 0.8, -0.5, 1.2, 0.8),
        *(-0.3, 1.4, 0.9, 1.0, 0.7, 1.5, 0.6, 0.9, -0.4, 1.2),
    ]
    return annotated(
        parity_code(checks, voltages, "Gaussian", noise=0.8),
        numbered(
            "Twenty zeros were sent as +1 volt, and noise pushed four of them below zero."
            " [Select them](do: factor-graph; select b2 b8 b11 b19): b2, b8, b11 and b19.",
            "Each bit is in three checks, and no two bits share more than one, so the loops"
            " are longer than in the Hamming code. [Send a sweep](do: factor-graph; sweep;"
            " show Result) a few times, and watch the failed checks clear.",
            "[Run to the end](do: factor-graph; run; show Result). A wrong bit was received"
            " faintly, so confident neighbours overrule it, and all twenty come back as zeros.",
        ),
        schedule="flooding",
    )
