"""Verdicts on logs, and marks for a class, with numbers worked out by hand or by `student`."""

import csv
import io
import json
import random
import re
from dataclasses import replace

import pytest

from sepset import (
    Cluster,
    ClusterGraph,
    Document,
    Edge,
    Factor,
    GaussianFactor,
    Model,
    Options,
    Variable,
    bethe,
    load_document,
)
from sepset.coursework.exercise import Exercise, Task, handout, read_exercise, with_exercise
from sepset.coursework.marks import Submission, marking
from sepset.explain.message_log import reading_log
from sepset.explain.replay import auditing
from sepset.formats.native import dumps, loads
from sepset.passing.slices import finished
from tests import student
from tests.oracle import CASES

TREE = load_document(CASES.parent / "coursework" / "tree.sepset.json")
FIVE = load_document(CASES / "five-clusters.sepset.json")
INWARD = ["φD,x3,10,8", "φE,x3,51,30", "x3,φC,510,240", "φC,x1,19920,25920"]
# φD → x3 is wrong, and the rest follows from it.
CARRIED = ["φD,x3,20,8", "φE,x3,51,30", "x3,φC,1020,240", "φC,x1,32160,42240"]


def log(lines):
    return "\n".join(["from,to,values", *lines]).encode()


def audited(model, data, **options):
    messages = finished(reading_log(data, model, bethe(model)))
    return finished(auditing(model, bethe(model), messages, Options(**options)))


def marked(document, *files, **options):
    files = [Submission(str(n), lambda data=data: data) for n, data in enumerate(files)]
    sheet = finished(marking(document, files, bethe(document.model), Options(**options)))
    return list(csv.DictReader(io.StringIO(sheet.as_csv().removeprefix("\ufeff"))))


def counts(row):
    return [int(row[key]) for key in ("right", "follows", "wrong", "missing")]


@pytest.mark.parametrize(
    ("lines", "root", "status", "names"),
    [
        (INWARD, "x1", "complete", []),
        (["x4,φD,1,1", "φF,x5,1,8", *INWARD], "x1", "complete", []),
        (["x4,φD,1,1"], "x1", "unfinished", ["φD → x3", "φE → x3", "x3 → φC", "φC → x1"]),
        (INWARD[:3], "x1", "unfinished", ["φC → x1"]),
        (["φE,x3,9,9", "φC,x1,14,18"], "x1", "too-early", ["φE → x3", "φC → x1"]),
        (["φD,x3,10,8", "x3,φC,10,8", "φE,x3,51,30"], "x1", "too-early", ["x3 → φC"]),
        (["φD,x3,10,8", "x3,φC,10,8", *INWARD[1:]], "x1", "complete", []),
    ],
)
def test_a_verdict_says_what_the_log_achieved(lines, root, status, names):
    ending = audited(TREE.model, log(lines), root=root).ending
    assert (ending.status, {*(ending.early or ending.missing)}) == (status, {*names})


def test_with_no_root_every_belief_is_wanted():
    ending = audited(TREE.model, log(INWARD)).ending
    assert (ending.status, ending.final) == ("unfinished", ["x1", "φC"])


def test_what_an_observed_variable_hears_is_not_needed():
    ending = audited(TREE.model.observe({"x3": "0"}), log(["φC,x1,24,32"]), root="x1").ending
    assert ending.status == "complete"


@pytest.mark.parametrize("flooding", [False, True])
@pytest.mark.parametrize("left_out", [(), ("prior",)])
def test_a_loopy_log_is_complete_once_it_has_converged(flooding, left_out):
    model = loads(json.dumps(student.TRIANGLE)).model
    for sweeps, status in ((2, "unfinished"), (40, "complete")):
        rows = student.messages(student.TRIANGLE, sweeps=sweeps, flooding=flooding)
        rows = [row for row in rows if row[1] not in left_out]
        audit = audited(model, student.as_csv(rows).encode())
        # A flood that leaves the prior out must have it from the start, and this one doesn't.
        expected = None if flooding and left_out else status
        assert (audit.ending and audit.ending.status) == expected


def test_a_slip_costs_one_mark_and_a_bad_file_only_its_own_row():
    early = ["φD,x3,10,8", "x3,φC,10,8", "φE,x3,51,30"]
    files = log(INWARD), log(CARRIED), b"\0\1", log(INWARD[:1]), log(early), log(["x9,φD,1,1"])
    rows = marked(TREE, *files, log([CARRIED[0], *INWARD[1:]]), root="x1")
    assert [counts(row) for row in rows if row["score"]] == [
        *([4, 0, 0, 0], [1, 2, 1, 0], [1, 0, 0, 3], [2, 0, 1, 1], [3, 0, 1, 0])
    ]
    assert (rows[1]["score"], rows[4]["mistakes"]) == ("3", "too-early")
    assert "not text" in rows[2]["remark"]
    assert "x9" in rows[5]["remark"]


@pytest.mark.parametrize("flooding", [False, True])
@pytest.mark.parametrize("mistake", student.MISTAKES)
def test_a_program_s_mistake_is_named_and_its_variables_get_credit(mistake, flooding):
    document = loads(json.dumps(student.TRIANGLE))
    right, wrong = (
        student.as_csv(student.messages(student.TRIANGLE, slip, 14, 4, flooding=flooding), "{:.5f}")
        for slip in (None, mistake)
    )
    first, second = marked(document, right.encode(), wrong.encode())
    assert counts(first) == [56, 0, 0, 0]
    assert mistake in second["mistakes"]
    assert 0 < int(second["wrong"]) <= 21
    assert int(second["follows"])


def set_exercise(document, tasks, **settings):
    exercise = Exercise(tuple(tasks), **settings)
    return with_exercise(document, exercise), handout(document, exercise)


def answered(copy, *answers, **changes):
    exercise = read_exercise(copy.extras["exercise"])
    for place, answer in enumerate(answers):
        exercise = exercise.answered(place, answer.split("|")) if answer else exercise
    return dumps(with_exercise(copy, exercise._replace(**changes))).encode()


def test_handouts_and_logs_are_marked_task_by_task():
    tasks = [Task("message", None, tuple(line.split(",")[:2])) for line in INWARD]
    mine, copy = set_exercise(TREE, [*tasks, Task("belief", None, ("x1",))])
    _, other = set_exercise(TREE, tasks)
    rows = marked(
        mine,
        answered(copy, "10|8", "0,63|0,37", "17/25|8/25", "19920|25920", ".2776|.7224"),
        answered(copy, "20|8", "51|30", "1020|240", "", "64320|168960", student="=Ann"),
        answered(copy, "ten|8", "9|9"),
        log(INWARD),
        answered(other),
        dumps(mine).encode(),
    )
    assert [counts(row) for row in rows[:4]] == [
        *([5, 0, 0, 0], [1, 2, 1, 1], [0, 0, 2, 3], [4, 0, 0, 1])
    ]
    assert (rows[1]["student"], rows[1]["5. Belief of x1"]) == ("'=Ann", "follows")
    assert rows[2]["mistakes"] == "unreadable, missing"
    assert [row["remark"][:20] for row in rows[4:]] == [
        *("It answers another e", "It is not a handout,")
    ]


def test_no_credit_is_given_for_numbers_at_random():
    tasks = [Task("message", None, tuple(line.split(",")[:2])) for line in INWARD]
    mine, copy = set_exercise(TREE, tasks)
    chance = random.Random(0)
    guesses = [[f"{chance.random():.4f}|{chance.random():.4f}" for _ in tasks] for _ in range(25)]
    rows = marked(mine, *(answered(copy, *guess) for guess in guesses))
    assert sum(int(row["score"]) for row in rows) <= 1


def test_max_sum_is_answered_in_logs_and_gaussians_in_k_and_h():
    mine, copy = set_exercise(TREE, [Task("message", None, ("φD", "x3"))], method="max-sum")
    rows = marked(mine, answered(copy, "2.079|1.792"), answered(copy, "2.303|2.079"))
    assert [(row["score"], row["mistakes"]) for row in rows] == [
        ("1", ""),
        ("0", "wrong-reduction"),
    ]

    variables = [Variable(name, continuous=True) for name in "xy"]
    factors = [
        GaussianFactor("f", ["x"], [[1]], [2]),
        GaussianFactor("g", ["x", "y"], [[1, -1], [-1, 1]], [0, 0]),
    ]
    tasks = [Task("message", None, ("x", "g")), Task("marginal", None, ("y",))]
    mine, copy = set_exercise(Document(Model(variables, factors)), tasks)
    rows = marked(mine, answered(copy, "1|2", "0.5|1"), answered(copy, "3|2", "0.75|0.5"))
    assert list(map(counts, rows)) == [[2, 0, 0, 0], [0, 1, 1, 0]]


def test_graphs_are_judged_and_mended():
    tasks = [Task("judge", "two-paths"), Task("judge", "legal"), Task("mend", "no-path")]
    mine, copy = set_exercise(FIVE, tasks)
    names = [graph.name for graph in copy.model.graphs]
    assert sorted(names) == ["legal", "no-path", "no-path, mended", "two-paths"]

    def mended_as(name, *answers):
        file = json.loads(answered(copy, *answers))
        (drawn,) = (graph for graph in file["graphs"] if graph["name"] == name)
        file["graphs"][-1] = {**drawn, "name": names[-1]}
        return json.dumps(file).encode()

    rows = marked(
        mine,
        mended_as("legal", "not legal|B", "legal"),
        mended_as("two-paths", "not legal|C", "not legal"),
        mended_as("no-path", "legal"),
    )
    assert list(map(counts, rows)) == [[3, 0, 0, 0], [0, 0, 3, 0], [0, 0, 1, 2]]
    assert rows[1]["mistakes"] == "false-alarm ×2, missed-cycle, cycle"


def test_a_renamed_cluster_is_kept_and_a_merged_one_is_not():
    mine, copy = set_exercise(FIVE, [Task("mend", "no-path")])

    def mended_as(graph):
        model = copy.model
        graphs = [model.graphs[0], replace(graph, name=model.graphs[1].name)]
        return dumps(
            replace(copy, model=Model(model.variables, model.factors, {}, graphs))
        ).encode()

    legal = FIVE.model.graph("legal")
    renamed = ClusterGraph(
        "renamed",
        [Cluster(f"C{c.name}", c.scope, c.factors) for c in legal.clusters],
        [Edge(tuple(f"C{end}" for end in ends), sepset) for ends, sepset in legal.edges],
    )
    whole = ClusterGraph("whole", [Cluster("all", "ABCDEF")])
    rows = marked(mine, mended_as(renamed), mended_as(whole))
    assert [(row["score"], row["mistakes"]) for row in rows] == [("1", ""), ("0", "lost-cluster")]


def test_tables_may_be_reduced_by_the_evidence_first():
    factors = [Factor("f", "AB", [1, 2, 3, 4]), Factor("g", "BCD", [1, 2, 3, 4, 5, 6, 7, 8])]
    factors.append(Factor("h", "BCE", [2, 1, 1, 1, 3, 1, 4, 5]))
    clusters = [Cluster(f.name.upper(), f.scope, (f.name,)) for f in factors]
    graph = ClusterGraph("chain", clusters, [Edge(("F", "G"), "B"), Edge(("G", "H"), "BC")])
    document = Document(Model(map(Variable, "ABCDE"), factors, {"B": "1"}, [graph]))
    mine, copy = set_exercise(document, [Task("message", "chain", ("H", "G"))])
    rows = marked(mine, *(answered(copy, text) for text in ("3|2|4|9", "0|0|4|9", "0|0|9|4")))
    assert [row["right"] for row in rows] == ["1", "1", "0"]


def test_the_marks_say_whether_a_right_loopy_log_went_far_enough():
    logs = (student.as_csv(student.messages(student.TRIANGLE, sweeps=n)).encode() for n in (1, 8))
    document = with_exercise(loads(json.dumps(student.TRIANGLE)), Exercise())
    assert [row["remark"] for row in marked(document, *logs)] == [
        *("Right so far, but unfinished.", "Complete: the messages have converged.")
    ]


def test_a_handout_carries_no_answers_from_a_file_written_by_hand():
    _, copy = set_exercise(TREE, [Task("message", None, ("φD", "x3"), ("10", "8"))], student="Key")
    assert not {"answer", "student"} & set(re.findall(r"\w+", dumps(copy)))
