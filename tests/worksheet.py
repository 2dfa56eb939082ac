"""A derivation's HTML, read and checked as a student would with a calculator."""

from decimal import Decimal
from math import prod

from bs4 import BeautifulSoup


def number(text):
    return Decimal(text.replace("−", "-").replace("∞", "Infinity"))


def rows(html, selector):
    """Each row of numbers: its headings, and its numbers."""
    found = BeautifulSoup(html, "html.parser").select(f"{selector} tr:not(.head, .backpointers)")
    return [
        (
            [th.text for th in tr.select("th")],
            [number(td.text) for td in tr.select("td") if td.text],
        )
        for tr in found
    ]


def close(one, other):
    return abs(one - other) <= abs(other) * Decimal("0.003")


def checked_result(read_html, turn_page, *, reduce=sum, logs=False):
    """The message on the screen, once each product, sum and share has been worked out again."""
    value = Decimal.exp if logs else Decimal
    terms = rows(read_html(), "#terms")
    while BeautifulSoup(read_html(), "html.parser").select(
        '[aria-label="Later terms"]:not([aria-disabled])'
    ):
        turn_page()
        terms += rows(read_html(), "#terms")
    sums, shares, *damping = ([*map(value, row)] for _, row in rows(read_html(), "#result"))
    products = [value(numbers[-1]) for _, numbers in terms]
    for (_, numbers), product in zip(terms, products, strict=True):
        assert close(prod(map(value, numbers[:-1])), product)
    each = len(products) // len(sums)
    for cell, total in enumerate(sums):
        assert not each or close(reduce(products[cell * each : (cell + 1) * each]), total)
        assert close(total / sum(sums), shares[cell])
    return [float(share) for share in (damping or [shares])[-1]]
