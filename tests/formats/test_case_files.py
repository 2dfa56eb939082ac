"""Files of cases, as people save them."""

import csv
import gzip
import io
from collections import Counter

import numpy as np
import pytest

from sepset import FormatError, Model, Solver, Variable, load_cases
from sepset.formats import FileWarning
from sepset.formats.case_reading import CaseChunk, reading_cases
from sepset.formats.case_writing import answer_lines, case_lines

MODEL = Model(
    [
        Variable("fumée", ["yes", "no"], label="Smoker"),
        Variable("level", 3),
        Variable("pain", ["NA", "true", "false"]),
        Variable("x", continuous=True),
    ]
)
CLEAN = "id,fumée,level,x\na,yes,2,1.5\nb,,0,\nc,no,,1234.5\n"


def read(content, model=MODEL):
    data = content.encode() if isinstance(content, str) else content
    with reading_cases(io.BytesIO(data), "cases.csv", model, lambda sentence: None) as file:
        whole = CaseChunk.joined(list(file))
    return [whole.cases.evidence(model, row) for row in range(len(whole.cases))], whole.others


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("cp1252"),
        gzip.compress(CLEAN.encode(), mtime=0),
        "sep=;\n" + CLEAN.replace(",", ";").replace("1234.5", "1.234,5").replace("1.5", "1,5"),
        "Cases of level, by ward\n\n" + CLEAN + ",,,\n,,,\n",
        "```csv\n" + CLEAN.replace("\nb", "\n\n# a remark\nb") + "```",
        CLEAN.replace("\n", ",\n").replace(",", " , "),
        CLEAN.replace("\nc", "\nid,fumée,level,x\nc") + "Total,,2,1236\n",
        CLEAN + "Grand Total,,2,1236\n",
        CLEAN.replace("\nb", "\n# padded,,,\n# first, and second\n// as Netica writes\nb"),
        "id,SMOKER,Level,X\na,YES,2.0,15e-1\nb,NA,0.0,?\nc,n,#N/A,1234.5",
        'id fumée level x\n"a" yes 2 1.5\n"b" * 0 NaN\n"c" no NA 1234.5\n',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    cases = [{"fumée": "yes", "level": "2", "x": 1.5}, {"level": "0"}, {"fumée": "no", "x": 1234.5}]
    assert read(content) == (cases, [["a", "b", "c"]])


def test_a_markdown_table_and_a_note_of_two_lines_are_read():
    assert read("| level | x |\n|:---|---:|\n| 1 | 2 |\n")[0] == [{"level": "1", "x": 2.0}]
    assert read('note,level\n"a\nb",1\n#2,\n') == ([{"level": "1"}, {}], [["a\nb", "#2"]])


def test_a_carried_column_is_not_taken_for_an_answer():
    model = Model([Variable("A")])
    with reading_cases(io.BytesIO(b"status,A\nill,1\n"), "a.csv", model, print) as file:
        text = "".join(answer_lines(Solver(model), file.others, file, Counter()))
    [row] = csv.DictReader(io.StringIO(text))
    assert (row["status (given)"], row["status"]) == ("ill", "exact")


def test_a_state_is_never_taken_for_a_gap():
    assert read("pain\nNA\n?\nTRUE\n\n0\n\n")[0] == [
        {"pain": "NA"},
        {},
        {"pain": "true"},
        {},
        {"pain": "false"},
    ]


def test_numbered_variables_keep_their_header_and_their_rows():
    model = Model(map(Variable, range(3)))
    assert read("id,2\n0,1\n1,0\n", model) == ([{"2": "1"}, {"2": "0"}], [["0", "1"]])
    assert read("0,1\n0,1\n,\n1,1\n", model)[0] == [{"0": "0", "1": "1"}, {}, {"0": "1", "1": "1"}]


def test_an_accent_far_into_a_file_settles_its_encoding(tmp_path):
    (path := tmp_path / "late.csv").write_bytes(
        ("id,level\n" + "someone,1\n" * 9000 + "José Müller,2\n").encode("cp1252")
    )
    with pytest.warns(FileWarning, match="Windows-1252"):
        assert load_cases(path, MODEL).columns["level"][-2:].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("Title\nid,level\na,1\nb,7\n", "Line 4, column 2: 'level' has no state '7'. It has 0, 1"),
        ("level,fumée\n1,0\n9,no\n", "Line 2, column 2: 'fumée' has no state '0'"),
        ('x\n"1,234"\n', "Line 2, column 1: '1,234' is ambiguous"),
        ("x\n1e999\n", "too large"),
        ("level,fumée\n1\n", "Line 2 has 1 cell, but the header names 2"),
        ("level,fumée\n1,no,no\n", "Line 2 has 3 cells"),
        ("level,LEVEL\n1,1\n", "Columns 1 and 2 are both for 'level'"),
        ("a,b\n1,2\n", "No line names any of the model's variables"),
        ('level,note\n1,ok\n1,"5 inch\n2,ok\n', "Line 3 is not CSV, and may have a stray quote"),
        ('level,note\n1,"5 inch\n2,ok\n0,"6 inch\n', "Line 2 is not CSV"),
        ("level\n", "no cases"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "damaged"),
    ],
)
def test_a_fault_is_named_with_its_place(content, complaint):
    with pytest.raises(FormatError, match=f"^cases.csv: .*{complaint}"):
        read(content)


def test_written_cases_read_back_and_hold_no_formula():
    states = ["=1+1", "-1", "a,b", '"q"', "@x; =y", "?"]
    model = Model([Variable("+v", states), Variable("x", continuous=True)])
    values = [0.1, -2e-300, 1 / 3, 4.0, 1e22, 6.0]
    text = "".join(case_lines(model, {"+v": np.arange(6), "x": np.array(values)}))
    assert read(text, model)[0] == [{"+v": s, "x": x} for s, x in zip(states, values, strict=True)]
    firsts = [row[0] for row in csv.reader(io.StringIO(text))]
    assert firsts == ["'+v", "'=1+1", "-1", "a,b", '\'"q"', "'@x; =y", "?"]


def test_answers_begin_before_the_file_has_been_read():
    model, file = Model([Variable("A", 2000)]), io.BytesIO(b"id,A\n" + b"=A1,1\n" * 100_000)
    with reading_cases(file, "long.csv", model, print) as cases:
        pieces = filter(None, answer_lines(Solver(model), cases.others, cases, Counter()))
        assert next(pieces).startswith("id,status,log10_z,P(A=0),")
        assert next(pieces).startswith("'=A1,exact,0.0,0.0,1.0,")
        assert file.tell() < 100_000
