"""Check cluster graphs for family preservation and running intersection.

examples:
  sepset check five-clusters
  sepset check alarm.bif --graph ltrip --json
"""

from argparse import ArgumentParser, Namespace

from sepset import ClusterGraph, Model, formats
from sepset.checks import Finding, check, is_forest
from sepset.repair import fixes
from sepset.text.wording import counted
from sepset_editor.cli.arguments import add_file, add_graph, add_json, built, chosen_graph, opened
from sepset_editor.cli.terminal import print_json, say

_MOST_FIXES = 20
"""Per graph. Each takes a pass over the graph, and nobody applies more by hand."""


def configure(parser: ArgumentParser) -> None:
    add_file(parser)
    add_graph(parser, default="every graph in the file")
    add_json(parser)


def run(arguments: Namespace) -> int:
    model = opened(arguments).model
    graph = chosen_graph(model, arguments)
    graphs = [built(model, graph)] if graph else model.graphs
    reports = [(each, check(model, each)) for each in graphs]
    if arguments.json:
        findings = [{"graph": g.name, **f.as_json()} for g, found in reports for f in found]
        print_json({"graphs": [each.name for each, _ in reports], "findings": findings})
    else:
        for report in reports:
            _print_report(model, *report)
        if not reports:
            say("The model is sound, and the file has no cluster graphs to check.")
        for sentence in formats.unnormalised_tables(model):
            say(f"Note: {sentence}")
    return int(any(findings for _, findings in reports))


def _print_report(model: Model, graph: ClusterGraph, findings: list[Finding]) -> None:
    if not findings:
        shape = "no loops, so exact" if is_forest(graph) else "loopy, so approximate"
        say(f"{graph.name}: legal ({counted(len(graph.clusters), 'cluster')}; {shape})")
        return
    say(f"{graph.name}: {counted(len(findings), 'problem')}")
    for count, finding in enumerate(findings):
        say(f"  {finding.describe()}")
        if count < _MOST_FIXES:
            say(f"    Fix: {fixes(model, graph, finding)[0].description}.")
