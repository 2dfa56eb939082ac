"""Run on the page's runtime by test_runtime.py: what the editor uses must survive pruning."""

import importlib
import pkgutil
import sys


def import_everything():
    for name in ("sepset", "sepset_editor"):
        package = importlib.import_module(name)
        for module in pkgutil.walk_packages(package.__path__, f"{name}."):
            if not module.name.endswith("__main__"):
                importlib.import_module(module.name)


def find_what_the_sources_name():
    """Given such names as `networkx.Graph`, which are looked up only when they are called."""
    for name in sys.argv[1:]:
        pkgutil.resolve_name(name)


def use_numpy():
    import numpy as np

    assert np.allclose(np.linalg.solve([[2, 0], [0, 4]], [2, 2]), [1, 0.5])
    assert np.allclose(np.linalg.eigvalsh([[2, 1], [1, 2]]), [1, 3])
    assert sorted(np.random.default_rng(0).permutation(3)) == [0, 1, 2]


def lay_out_every_example():
    from sepset import ltrip
    from sepset.examples import EXAMPLES
    from sepset_editor import layout

    for example in EXAMPLES.values():
        model = example.build().model
        variables, factors = layout.arrange_model(model)
        assert len({*variables.values(), *factors.values()}) == len(variables) + len(factors)
        assert len(layout.arrange_graph(graph := ltrip(model))) == len(graph.clusters)


def use_text_libraries():
    import htpy
    from charset_normalizer import from_bytes
    from defusedxml import ElementTree

    assert str(htpy.b["<"]) == "<b>&lt;</b>"
    for text, encoding in ("今天天气晴朗，明天下雨", "gbk"), ("Погода сегодня ясная", "cp1251"):
        assert str(from_bytes(text.encode(encoding), cp_isolation=[encoding]).best()) == text
    assert ElementTree.fromstring("<a>b</a>").text == "b"


def use_bokeh():
    from bokeh.models import Plot

    plot = Plot()
    try:
        plot.width = "wide"
    except ValueError:
        return
    raise AssertionError("Bokeh no longer checks values")


def draw_a_chart_of_each_style():
    import json

    from sepset_editor.app import App
    from sepset_editor.bridge import Bridge
    from sepset_editor.widgets.charts import Axis, Chart, Series

    app, frames = App(), []
    bridge = Bridge(app, lambda text, columns: frames.append(json.loads(text)), lambda _: None)
    styles = ("band", "dashed", "line", "dots")
    series = tuple(Series([0, 1], [1, 2], label=style, style=style) for style in styles)
    app._charts[0].show(Chart(series=series, x=Axis("x"), y=Axis("y")), dark=False)
    bridge.receive('[[1, "start", []]]', [])
    assert not frames[-1]["errors"], frames[-1]["errors"]
    assert all(name in json.dumps(frames[-1]) for name in ("Patches", "MultiLine", "FixedTicker"))


if __name__ == "__main__":
    assert sys.platform == "emscripten"
    for check in (
        import_everything,
        find_what_the_sources_name,
        use_numpy,
        lay_out_every_example,
        use_text_libraries,
        use_bokeh,
        draw_a_chart_of_each_style,
    ):
        check()
