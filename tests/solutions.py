"""Reading an exported solution back, and what each exercise's must hold.

tests/coursework/README.md credits the numbers.
"""

import re

from bs4 import BeautifulSoup

SUM_PRODUCT = {
    "Message 7": ["sum 10 8"],
    "Message 8": ["sum 51 30"],
    "Message 9": ["product 510 240"],
    "Message 10": ["sum 19920 25920"],
    "The belief of": ["0 2 19920 39840", "1 4 25920 103680", "product 39840 103680", "Z = 143520"],
}
MAX_SUM = {
    "Message 10": ["max 8.7232 9.1287", "0, 0 1, 0"],
    "From the root": ["x1 = 1, x2 = 1, x3 = 0, x4 = 0, x5 = 1."],
}
ELIMINATION = {
    "Reduce the tables": ["0 4 2", "1 2 6", "6 3"],
    "Step 1": ["1 1 1 1 2 6 3 36", "sum 132 132 216 120 144 168 108 60"],
    "Step 2": ["sum 264 336 312 168"],
    "Step 3": ["sum 1728 1632"],
    "Multiply what is left": ["product 1728 1632", "0.5143 0.4857"],
}
BELIEF_UPDATE = {
    "The first belief": ["0 0 0 30 100 3000"],
    "Message ": [
        "updated 600000 300030 5000500 1000 200 1000100 100010 200000",
        "sum 600200 1300130 5100510 201000",
    ],
    "The belief of": ["Z = 7201840"],
}


def steps(text):
    """Each step's title and its lines: a table's rows, and the sentences."""
    if text.startswith("<!doctype"):
        return [
            (part.h3.text, [" ".join(cell.text for cell in line) for line in part.select("tr, p")])
            for part in BeautifulSoup(text, "html.parser").select("section:has(h3)")
        ]
    parts = re.findall(r"\\boldmath (.*?)\\par\}(.*?)\\end\{step\}", text, re.DOTALL)
    return [(title, re.sub(r"\\[a-z]+", " ", body).splitlines()) for title, body in parts]


def missing(text, working):
    """The lines of the working that no step with such a title has, number for number."""

    def words(line):
        return " ".join(["", *re.findall(r"[A-Za-z]+|\d+(?:\.\d+)?", line), ""])

    found = steps(text)
    return [
        (start, wanted)
        for start, lines in working.items()
        for wanted in lines
        if not any(
            words(wanted) in words(line)
            for title, body in found
            if title.startswith(start)
            for line in body
        )
    ]
