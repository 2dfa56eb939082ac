"""A network whose names are long, and alike at both ends."""

import numpy as np

from sepset import Document, Factor, Model, Variable

PARENTS = [f"customer_satisfaction_{w}_in_last_quarter" for w in ("delivery", "pricing", "support")]
CHILD = "insurance_premium_band_of_household"
GRADES = [f"rated_by_the_panel_as_{word}_on_the_whole" for word in ("low", "fair", "high")]
BANDS = ["premium_low", "premium_high"]


def long_names():
    random = np.random.default_rng(0)
    variables = [*(Variable(name, GRADES) for name in PARENTS), Variable(CHILD, BANDS)]
    variables += [Variable("Difficulty", ["easy", "lousy"])]
    sizes = {variable.name: len(variable.states) for variable in variables}
    families = [*([name] for name in PARENTS), [*PARENTS, CHILD], [CHILD, "Difficulty"]]
    factors = [
        Factor(
            f"table_for_{scope[-1]}",
            scope,
            random.dirichlet(np.ones(sizes[scope[-1]]), [sizes[name] for name in scope[:-1]]),
            child=scope[-1],
        )
        for scope in families
    ]
    return Document(Model(variables, factors), name="Long names")
