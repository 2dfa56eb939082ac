"""Files that are wrong, too large or hostile end in a message that names the cause."""

import gzip
import random
import re
import tracemalloc

import pytest

from sepset import LimitError, SepsetError, formats, limits
from sepset.formats import native
from tests.formats.specimens import ALL_SAMPLES, edited, sample_text

MISTAKES = {
    "garden.bif": [
        ("  (cloud, off) 0.1, 0.9;\n", "", "Line 24: .*'Lawn' lacks the row .cloud, off."),
        ("(cloud, off)", "(sun, off)", "Line 29: .*the row .sun, off. twice"),
        ("(cloud, off)", "(fog, off)", "Line 29: Variable 'Weather' has no state 'fog'"),
        ("0.1, 0.9;", "0.1, O.9;", "Line 29: Expected a number, but found 'O.9'"),
        ("0.1, 0.9;", "0,1, 0,9;", "Line 29: .*4 numbers in a row, but needs 2"),
        ("0.1, 0.9;", "0.1, 0.9", "Line 29: .*a semicolon"),
        ("0.1, 0.9;", "0.1, nan;", "Line 29: Expected a number"),
        ("0.1, 0.9;", "0.1, 1_0;", "Line 29: Expected a number"),
        ("0.1, 0.9;", "0.1, 1e-400;", "Line 29: .*1e-400 is too small"),
        ("0.1, 0.9;", "0.1, -0.9;", "Line 24: .*negative"),
        ("0.3, 0.2;", "0.5;", "Line 17: .*2 numbers, but needs 3"),
        ("[ 3 ]", "[ 4 ]", "Line 3: .*declares 4 states, but has 3"),
        ("Hose | Weather", "Hose | Wether", "Line 19: .*'Wether', which is not a declared"),
        ("Lawn | Weather, Hose", "Lawn, Hose | Weather", "Line 24: Expected .child"),
        ("variable Hose", "variable Weather", "Line 7: .*declared twice"),
        ("discrete [ 2 ] { on, off }", "continuous", "Line 7: .*'continuous'"),
        ("(sun) 0.6", "property function max; (sun) 0.6", "Line 20: .*noisy-MAX"),
        ('arrosée"', "arrosée", "Line 13: This quotation mark is never closed"),
        ("0.05;\n}", "0.05;", "Line 24: This { is never closed"),
        ("0.05;\n}", "0.05;\n} /*", "Line 31: This comment is never closed"),
    ],
    "garden.xmlbif": [
        ("<FOR>Hose</FOR>", "<FOR>Hose<FOR>", "Line 28, column .* XML: mismatched tag"),
        ('"nature"', '"decision"', "Line 5: .*'decision'"),
        ("0.2</TABLE>", "0.2</TABLE><TABLE/>", "Line 21: .*needs one <table>"),
        ("0.5 0.3 0.2", "0.5 0.5", "Line 23: .*2 numbers, but needs 3"),
        ("0.2</TABLE>", "0.2</TABLE><ENTRY/>", "Line 21: .*<entry>"),
    ],
    "garden.net": [
        ("discrete node", "continuous node", "Line 13: .*'continuous'"),
        ("discrete node", "decision", "Line 13: .*'decision'"),
        ("data = (0.5 0.3 0.2)", "model_data = (Binomial (2, 0.5))", "Line 24: .*an expression"),
        ("(0.5 0.3 0.2)", "(0.5 0.3 0.2); data = (1 0 0)", "Line 26: 'data' is given twice"),
        ("(200 20);", "(200 20)", "Line 15: A semicolon is missing"),
    ],
    "gates.xdsl": [
        ("</nodes>", '<utility id="Cost" /></nodes>', "Line 22: .*'utility'"),
        ("</nodes>", "</nodes><dynamic />", "Line 22: .*dynamic"),
        ("1 2 0 0 1<", "1 1 0 0 1<", "Line 11: .*each state once"),
        ("fail pass pass pass", "fail pass pass past", "Line 17: .*no state 'past'"),
    ],
    "garden.dne": [
        ("kind = CONSTANT", "kind = DECISION", "Line 8: .*'decision'"),
        ("kind = CONSTANT", "kind = NATURE", "Line 8: .*'continuous'"),
        (
            "probs = (0.5, 0.3, 0.2);",
            'equation = "P (Weather | ) = 1";',
            "Line 13: .*Equation to Table",
        ),
        ("(0.5, 0.3, 0.2)", "(@undef, 0.3, 0.2)", "Line 18: .*'@undef'"),
        ("node Hose {", "node Hose (Tap) {", "Line 22: .*no class"),
    ],
    "garden.uai": [
        ("BAYES", "BAYS", "Line 1: Expected MARKOV or BAYES"),
        ("2 0 1\n\n", "2 0 3\n\n", "Line 7: .*from 0 to 2, but found 3"),
        ("\n12\n", "\n11\n", "Line 9: .*11 values, but needs 12"),
        ("0.7 0.3", "0,7 0,3", "Line 10: .*decimals with a point"),
        (" 0.99", "", "Line 17: .*the file ends"),
        (" 0.99", " 0.99\n1", "Line 18: Expected the end of the file"),
        ("3 0 1 2\n", "3 0 1 2   # Lawn\n", ".*aGrUM"),
    ],
    "garden.fg": [
        ("1 4\n3 2", "1 4\n2 3", "Line 14: 'x1' has 2 states here, but 3 earlier"),
        ("2 0.2\n", "1 0.2\n", "Line 10: .*the entry 1 twice"),
        ("2 0.2\n", "3 0.2\n", "Line 10: .*from 0 to 2"),
    ],
    "hamming.alist": [
        ("2 3 4 7", "2 3 4 6", "The lists of bit 6 and check 3 disagree"),
        ("2 3 4 7", "2 3 4 8", "Line 14: Expected a bit"),
    ],
}


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"), [(name, *row) for name in MISTAKES for row in MISTAKES[name]]
)
def test_a_mistake_is_told_with_its_file_line_and_cause(name, old, new, cause):
    with pytest.raises(SepsetError, match=f"^{name}: {cause}"):
        edited(name, old, new)


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.bif", "empty"),
        (b"hello", "a.docx", r"It reads \.sepset\.json, \.bif"),
        (b"<html></html>", "a.xml", "Expected <bif>, but found <html>"),
        (b"print(1)", "a.py", "not a format that Sepset reads"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\x81", "a.bif", "a picture"),
        (bytes(100), "a.bif", "not text"),
        (bytes(range(256)), "a.neta", r"Netica's binary format.*\.dne"),
        (b"MATLAB 5.0 MAT-file" + bytes(100), "H.mat", "MATLAB.*alist"),
        (b'<xbifns:XMLBIF xmlns:xbifns="x" version="0.5"/>', "a.xml", r"XMLBIF 0\.5.*\.net"),
        (b'<BIF VERSION="0.5"><NETWORK><NODES><A/></NODES></NETWORK></BIF>', "a.xml", r"BIF 0\.5"),
        (b"1 0 1", "a.uai.evid", "evidence, which needs its model"),
        (b"<!DOCTYPE html><p>asia.bif", "asia.bif", "a web page"),
        (gzip.compress(b"MARKOV 0 0", mtime=0)[:-9], "a.uai.gz", "damaged"),
    ],
)
def test_what_is_no_model_at_all(data, name, cause):
    with pytest.raises(SepsetError, match=cause):
        formats.read(data, name)


def test_a_bayes_file_with_the_child_slowest_is_not_transposed_silently():
    with pytest.raises(SepsetError, match="pgmpy"):
        formats.read(b"BAYES 2 3 2 2 1 0 2 0 1 3 .5 .3 .2 6 .6 .25 .01 .4 .75 .99", "a.uai")


def wide_bif(parents):
    names = [f"v{k}" for k in range(parents + 1)]
    declared = "".join(f"variable {n} {{ type discrete [4] {{ a b c d }}; }}\n" for n in names)
    return declared + f"probability ({' '.join(names)}) {{ default 1 0 0 0; }}"


TOO_LARGE = {
    "cells.uai": f"MARKOV 30 {'10 ' * 30} 1 30 {' '.join(map(str, range(30)))} {10**30}",
    "states.uai": f"MARKOV 1 {10**12} 0",
    "variables.uai": f"MARKOV {10**12} 2",
    "scope.uai": f"MARKOV 70 {'1 ' * 70} 1 70 {' '.join(map(str, range(70)))} 1 1",
    "cells.fg": "1 3 0 1 2 1000 1000 1000 0",
    "cells.bif": wide_bif(20),
    "states.dne": f"bnet a {{ node b {{ numstates = {10**12}; }}; }};",
    "nesting.net": "net " + "{" * 5000,
    "nesting.xdsl": "<smile>" + "<a>" * 5000,
    "nesting.json": '{"view": ' + "[" * 100_000,
    "escapes.json": '{"a": "\\\\", "b": "\\"]]", "c": ' + '{"d":' * 20_000,
    "extras.json": '{"format": "sepset", "version": 1, "view": ' + "[" * 200 + "]" * 200 + "}",
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_small_file_that_declares_too_much_is_refused_before_allocating(name):
    with pytest.raises(LimitError):
        formats.read(TOO_LARGE[name].encode(), name)
    # Measured on a second reading, so that imports don't count.
    tracemalloc.start()
    with pytest.raises(LimitError):
        formats.read(TOO_LARGE[name].encode(), name)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2_000_000


def test_the_size_limit_applies_after_unzipping(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(LimitError, match="10,000 bytes"):
        formats.read(gzip.compress(b" " * 1_000_000), "bomb.bif.gz")


def test_xml_entities_are_neither_expanded_nor_fetched(tmp_path):
    (tmp_path / "name.txt").write_text("private")
    for entity in '"ha"', f'SYSTEM "{(tmp_path / "name.txt").as_uri()}"':
        with pytest.raises(SepsetError, match="Line 2: The file declares an XML entity"):
            edited("garden-0.2.xml", "]>", f"<!ENTITY a {entity}> ]>", ">garden<", ">&a;<")


PIECES = [
    *'{}()[];,|="\\%#<>/*&-0 \n\0²٣',
    *("", "1e999", "-1", "9" * 30, "9" * 5000, "nan", "null", "true", "[]", "{}", '""', "\\ud800"),
]


def mutated(text, chance):
    tokens = re.findall(r"[\w.]+|.", text, re.DOTALL)
    for _ in range(chance.choice((1, 1, 1, 2, 4))):
        start = chance.randrange(len(tokens))
        stop = start + chance.choice((0, 1, 1, 1, 2, 10, 60))
        source = chance.randrange(len(tokens))
        tokens[start:stop] = chance.choice(
            ([chance.choice(PIECES)], [tokens[source]], tokens[source : source + 20], [""])
        )
    return "".join(tokens)


@pytest.mark.parametrize("name", ALL_SAMPLES)
def test_a_mutated_file_gives_a_document_that_saves_or_a_clear_error(name, rounds=600):
    chance, text, refused = random.Random(name), sample_text(name), 0
    for _ in range(rounds):
        try:
            document = formats.read(mutated(text, chance).encode(), name)
        except SepsetError as error:
            assert str(error).startswith(name)
            refused += 1
        else:
            saved = formats.write(document, "saved.json")
            assert native.dumps(native.loads(saved.decode())) == native.dumps(document)
    assert rounds / 2 < refused < rounds
