"""A Bayesian network whose every name would be code somewhere."""

from itertools import pairwise

NAMES = ["<img src=x onerror=alert(1)>", "=1+1", "$\\input$", "@{x}"]


def awkward_file():
    first, *others = NAMES
    tables = [{"name": first, "scope": [first], "child": first, "values": [0.25, 0.75]}]
    tables += [
        {"name": child, "scope": [parent, child], "child": child, "values": [0.9, 0.1, 0.2, 0.8]}
        for parent, child in pairwise(NAMES)
    ]
    clusters = [
        {"name": name, "scope": list(pair)}
        for name, pair in zip(NAMES, pairwise(NAMES), strict=False)
    ]
    edges = [{"between": [one, other], "sepset": [other]} for one, other in pairwise(NAMES[:-1])]
    return {
        "format": "sepset",
        "version": 1,
        "name": f"</script>{first}",
        "notes": first,
        "variables": [{"name": name, "states": [name, "no"]} for name in (first, *others)],
        "factors": tables,
        "graphs": [{"name": first, "clusters": clusters, "edges": edges}],
    }
