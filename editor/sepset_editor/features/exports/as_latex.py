"""A paper as a LaTeX article or as beamer frames, with packages that every installation has."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from sepset.text.formulas import Formula, Words, latex
from sepset.text.latex import OTHER_SCRIPTS, escaped
from sepset_editor.widgets.worksheet import Beside, Equation, NumberGrid, Remark

from .figure import printable
from .paper import (
    PAGE_ROWS,
    SLIDE_ROWS,
    Paper,
    PaperPart,
    Paragraph,
    is_wide,
    opens_group,
    paragraphs,
    slide_scale,
)
from .tikz import shrunk_to, tikz_picture

_ARTICLE = r"""\documentclass[10pt,a4paper]{article}
\usepackage[margin=20mm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{5pt}
\raggedright\raggedbottom
% A step stays on one page, unless it is too long for that.
\newenvironment{step}{\filbreak}{\par}
"""
_BEAMER = r"""\documentclass[aspectratio=169,10pt]{beamer}
\usefonttheme{serif}
\setbeamertemplate{navigation symbols}{}
\setbeamertemplate{footline}{\hfill\insertframenumber\hspace{3mm}\vspace{2mm}}
\setbeamersize{text margin left=6mm, text margin right=6mm}
% A frame's title keeps to one line, and has its section on the right.
\newcommand{\heading}[2]{\makebox[\textwidth]{%
  {\linewidth=0.82\textwidth\fit{\textheight}{#1}}\hfill\small\color{gray}#2}}
"""
_SHARED = rf"""\usepackage{{amsmath,booktabs,iftex,tikz}}
% \fit{{height}}{{content}} shrinks what is higher than that, or wider than the line.
\newcommand{{\fit}}[2]{{\leavevmode{{\sbox2{{#2}}%
  {shrunk_to("#1")}}}}}
% \eq is an equation that may wrap, and \wide is a part of one that may have to shrink.
% \tab is a table, of which several may share a line.
\newcommand{{\eq}}[1]{{{{\par\leftskip=3em \lineskiplimit=3pt \lineskip=3pt
  \noindent\hspace*{{-1.5em}}$\displaystyle #1$\par}}}}
\newcommand{{\wide}}[1]{{\mbox{{\advance\linewidth-4em \fit{{\textheight}}{{$\displaystyle #1$}}}}}}
\newcommand{{\tab}}[3]{{\lineskip=8pt
  \fit{{0.9*\textheight}}{{\small\setlength{{\tabcolsep}}{{5.5pt}}%
  \begin{{tabular}}[t]{{@{{}}c@{{}}}}#1\begin{{tabular}}[t]{{#2}}#3\end{{tabular}}\end{{tabular}}}}%
  \hskip1.5em\relax}}
"""


def latex_article(paper: Paper) -> Iterator[str]:
    heading = rf"{{\LARGE {_text(paper.title)}\par}}" + f"\n{_sentence(paper.subtitle)}\n"
    section = ""

    def step(part: PaperPart) -> str:
        nonlocal section
        lines = [r"\begin{step}"]
        if part.section != section:
            section = part.section
            lines.append(rf"\section*{{{_text(section)}}}")
        if part.title:
            lines.append(rf"\medskip{{\bfseries\boldmath {_sentence(part.title)}\par}}\nopagebreak")
        if part.figure:
            lines.append(_figure(tikz_picture(part.figure), "0.6"))
        return "\n".join(
            [*lines, _paragraphs(paragraphs(part.blocks, PAGE_ROWS)), r"\end{step}", ""]
        )

    return _document(_ARTICLE, heading, paper, step)


def latex_slides(paper: Paper) -> Iterator[str]:
    heading = rf"\title{{{_text(paper.title)}}}\subtitle{{{_sentence(paper.subtitle)}}}\date{{}}"
    return _document(_BEAMER, heading + "\n\\frame{\\titlepage}\n", paper, _frame)


def _document(
    opening: str, heading: str, paper: Paper, written: Callable[[PaperPart], str]
) -> Iterator[str]:
    """The preamble depends on the letters used, so the text comes last, after a pause for each."""
    pieces = [heading]
    for part in paper.parts:
        pieces.append(written(part))
        yield ""
    body = "\n".join(pieces)
    yield f"{opening}{_SHARED}{_foreign(body)}\\begin{{document}}\n{body}\n\\end{{document}}\n"


def _foreign(body: str) -> str:
    codes = sorted(f"{ord(letter):04X}" for letter in set(body) if not letter.isascii())
    lines = [
        f"% {OTHER_SCRIPTS}",
        r"\ifPDFTeX",
        *(rf"  \DeclareUnicodeCharacter{{{code}}}{{\mbox{{\tiny[U+{code}]}}}}" for code in codes),
        r"\else",
        r"  \usepackage{fontspec} % Add \setmainfont{...}, with a font that has these letters.",
        "\\fi\n",
    ]
    return "\n".join(lines) if codes else ""


def _frame(part: PaperPart) -> str:
    title, blocks = _text(part.section), list(paragraphs(part.blocks, SLIDE_ROWS))
    if part.title:
        title = rf"\heading{{{_sentence(part.title)}}}{{{title}}}"
    columns = []
    if part.figure:
        columns.append((0.4, _figure(tikz_picture(part.figure, bounded=True), "0.8")))
    if blocks:
        # Much working is set wider than its column, and then shrinks to it.
        width = (1.25 if part.figure else 1) / slide_scale(blocks)
        lines = [
            rf"\fit{{0.8*\textheight}}{{\begin{{minipage}}{{{width:.2f}\linewidth}}",
            r"\raggedright\setlength{\parskip}{5pt}",
            _paragraphs(blocks),
            r"\end{minipage}}",
        ]
        columns.append((0.6, "\n".join(lines)))
    total = sum(share for share, _ in columns) + 0.02
    return "\n".join(
        [
            rf"\begin{{frame}}{{{title}}}",
            r"\begin{columns}[c,onlytextwidth]",
            *(
                rf"\column{{{share / total:.2f}\textwidth}}" + f"\n{text}"
                for share, text in columns
            ),
            r"\end{columns}",
            "\\end{frame}\n",
        ]
    )


def _figure(picture: str, share_of_page: str) -> str:
    return rf"{{\centering\fit{{{share_of_page}*\textheight}}{{%" + f"\n{picture}}}\\par}}"


def _paragraphs(blocks: Iterable[Paragraph]) -> str:
    return "\n\n".join(map(_paragraph, blocks))


def _paragraph(block: Paragraph) -> str:
    match block:
        case Equation():
            return r"\eq{" + " \\,\\allowbreak\n  ".join(map(_piece, block.line)) + "}"
        case Remark():
            return _sentence(block)
        case Beside():
            captioned = any(grid.caption for grid in block.grids)
            return "%\n".join(_table(grid, captioned) for grid in block.grids) + r"\smallskip"


def _piece(piece: Formula) -> str:
    return rf"\wide{{{latex(piece)}}}" if is_wide(piece) else latex(piece)


def _table(grid: NumberGrid, captioned: bool) -> str:
    caption = rf"\relax {_cell(grid.caption or '')}\\[-6pt]" if captioned else ""
    return rf"\tab{{{caption}}}{{{_columns(grid)}}}{{" + f"\n{_rows(grid)}}}"


def latex_tabular(grid: NumberGrid, notes: Sequence[str]) -> str:
    lines = [
        r"% Load \usepackage{amsmath,booktabs,graphicx}, and \input this file where it belongs.",
        r"\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{_columns(grid)}}}",
        _rows(grid),
        r"\end{tabular}}",
        *(rf"\par\smallskip\noindent{{\small {_text(note)}}}" for note in notes),
    ]
    return "\n".join(lines) + "\n"


def _columns(grid: NumberGrid) -> str:
    width = max(map(len, [grid.head, *grid.rows]))
    return ("l" * grid.labels).ljust(width, "r")


def _rows(grid: NumberGrid) -> str:
    def row(cells: Sequence[Formula]) -> str:
        text = " & ".join(map(_cell, cells))
        # What ends the row above would take these for its own.
        return "  " + "{}" * text.startswith(("[", "*")) + text + r" \\"

    lines = [r"  \toprule", *([row(grid.head), r"  \midrule"] if grid.head else ())]
    for place, cells in enumerate(grid.rows):
        lines += [*[r"  \addlinespace[3pt]"] * opens_group(grid, place), row(cells)]
    if grid.foot:
        lines.append(rf"  \multicolumn{{{len(_columns(grid))}}}{{r}}{{{_cell(grid.foot)}}} \\")
    return "\n".join([*lines, r"  \bottomrule"])


def _cell(cell: Formula) -> str:
    if isinstance(cell, Words):
        return _text(cell.text)
    return f"${latex(cell)}$" if cell else ""


def _sentence(sentence: Remark) -> str:
    return "".join(_text(p) if isinstance(p, str) else _cell(p) for p in sentence.parts)


def _text(text: str) -> str:
    return escaped(printable(text))
