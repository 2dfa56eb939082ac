"""What a notebook shows of the public types. It reads only what it shows, however large they are.

sheets       the tables, and their HTML
functions    factors and potentials
models       models and cluster graphs
answers      results, and the answers to questions
derivations  a rule as mathematics, with its tables
"""

from sepset.display import answers, derivations, functions, models
from sepset.display.derivations import latex_of
from sepset.display.sheets import html_of

__all__ = ["answers", "derivations", "functions", "html_of", "latex_of", "models"]
