r"""Users' text as LaTeX that prints it, under pdfLaTeX or LuaLaTeX, with no package loaded.

>>> print(escaped(r"φ_1 $\input$"))
$\varphi$\_1 \$$\backslash$input\$
>>> print(escaped("é ά x₁≥2"))
\'{e} $\acute{\alpha}$ x$_{\mbox{\scriptsize 1}}$$\geq$2
"""

import re
import unicodedata
from collections.abc import Mapping
from itertools import pairwise

OTHER_SCRIPTS = "pdfLaTeX prints the letters of other scripts as codes. LuaLaTeX can print them."


def _table(entries: str) -> dict[str, str]:
    """Each entry is a character, and then its spelling."""
    return {entry[0]: entry[1:] for entry in entries.split()}


GREEK: Mapping[str, str] = _table(r"""
    α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu
    ν\nu ξ\xi οo π\pi ρ\rho ς\varsigma σ\sigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi ω\omega
    ϵ\epsilon ϑ\vartheta ϖ\varpi ϱ\varrho ϕ\phi
    Α\mathrm{A} Β\mathrm{B} Γ\Gamma Δ\Delta Ε\mathrm{E} Ζ\mathrm{Z} Η\mathrm{H} Θ\Theta Ι\mathrm{I}
    Κ\mathrm{K} Λ\Lambda Μ\mathrm{M} Ν\mathrm{N} Ξ\Xi Ο\mathrm{O} Π\Pi Ρ\mathrm{P} Σ\Sigma
    Τ\mathrm{T} Υ\Upsilon Φ\Phi Χ\mathrm{X} Ψ\Psi Ω\Omega
""")

MATH: Mapping[str, str] = {
    **GREEK,
    **_table(r"""
        << >> || \\backslash −- ′' ″''
        ±\pm ∓\mp ×\times ✕\times ÷\div ·\cdot ⋅\cdot ∗\ast ∘\circ •\bullet
        ≤\leq ≥\geq ⩽\leq ⩾\geq ≠\neq ≈\approx ≃\simeq ≅\cong ≡\equiv ∼\sim ∝\propto ≪\ll ≫\gg
        ≺\prec ≻\succ ∣\mid ∥\parallel ‖\| ⊥\perp ⟂\perp ⫫\perp\!\!\!\perp ⊤\top ⊢\vdash ⊨\models
        ∅\emptyset ∈\in ∉\notin ∋\ni ⊂\subset ⊃\supset ⊆\subseteq ⊇\supseteq ∪\cup ∩\cap ∖\setminus
        ¬\neg ∧\wedge ∨\vee ∀\forall ∃\exists ⊕\oplus ⊖\ominus ⊗\otimes ⊙\odot
        →\to ←\leftarrow ↔\leftrightarrow ↑\uparrow ↓\downarrow ↗\nearrow ↘\searrow ↦\mapsto
        ⇒\Rightarrow ⇐\Leftarrow ⇔\Leftrightarrow ∑\sum ∏\prod ∫\int ∂\partial ∇\nabla ∆\Delta
        √\surd ✓\surd ∞\infty ℓ\ell ℏ\hbar ħ\hbar ℵ\aleph ⟨\langle ⟩\rangle ⌊\lfloor ⌋\rfloor
        ⌈\lceil ⌉\rceil ⋯\cdots …\ldots ★\star ⋆\star °^\circ ♠\spadesuit ♣\clubsuit
        ♥\heartsuit ♦\diamondsuit ♭\flat ♯\sharp
    """),
}
"""For math mode."""

_TEXT: Mapping[str, str] = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **_table(r"""
        ^\textasciicircum{} ~\textasciitilde{} `\textasciigrave{}
        "\texttt{\char34} ß\ss{} ẞ\SS{} æ\ae{} Æ\AE{} œ\oe{} Œ\OE{} ø\o{} Ø\O{} ł\l{} Ł\L{} ı\i{}
        ȷ\j{} ĸ\textsc{k} ⁄/ ʼ'{} ‐-{} –--{} —---{} ‘`{} ’'{}
        “``{} ”''{} ¡!`{} ¿?`{} §\S{} ¶\P{} †\dag{} £\pounds{} €\texteuro{} ¥\textyen{}
        ¢\textcent{} ©\copyright{} ®\textregistered{} ‰\textperthousand{}
    """),
    # LaTeX's default font lacks these, so they are borrowed from its T1 font.
    **{
        letter: rf"\UseTextSymbol{{T1}}{{{command}}}"
        for letter, command in _table(r"""
            þ\th Þ\TH ð\dh Ð\DH đ\dj Đ\DJ ŋ\ng Ŋ\NG «\guillemotleft »\guillemotright „\quotedblbase
        """).items()
    },
    **{
        letter: rf"\leavevmode\rlap{{\raisebox{{{height}ex}}{{-}}}}{plain}"
        for letter, plain, height in (("Ħ", "H", 0.6), ("Ŧ", "T", 0.2), ("ŧ", "t", 0))
    },
}

_ACCENTS: Mapping[str, tuple[str, str]] = {
    unicodedata.lookup(f"COMBINING {name}"): forms
    for name, forms in {
        "GRAVE ACCENT": (r"\`{%s}", r"\grave{%s}"),
        "ACUTE ACCENT": (r"\'{%s}", r"\acute{%s}"),
        "CIRCUMFLEX ACCENT": (r"\^{%s}", r"\hat{%s}"),
        "TILDE": (r"\~{%s}", r"\tilde{%s}"),
        "GREEK PERISPOMENI": (r"\~{%s}", r"\tilde{%s}"),
        "MACRON": (r"\={%s}", r"\bar{%s}"),
        "OVERLINE": (r"\={%s}", r"\bar{%s}"),
        "BREVE": (r"\u{%s}", r"\breve{%s}"),
        "DOT ABOVE": (r"\.{%s}", r"\dot{%s}"),
        "DIAERESIS": (r"\"{%s}", r"\ddot{%s}"),
        "RING ABOVE": (r"\r{%s}", r"\mathring{%s}"),
        "CARON": (r"\v{%s}", r"\check{%s}"),
        "DOUBLE ACUTE ACCENT": (r"\H{%s}", ""),
        "DOT BELOW": (r"\d{%s}", ""),
        "MACRON BELOW": (r"\b{%s}", ""),
        "CEDILLA": (r"\c{%s}", ""),
        "COMMA BELOW": (r"\textcommabelow{%s}", ""),
        "OGONEK": (r"\UseTextAccent{T1}{\k}{%s}", ""),
        "HORN": (r"%s\kern-.1em'", ""),
        "HOOK ABOVE": ("", r"\mathaccent39{%s}"),
        "RIGHT ARROW ABOVE": ("", r"\vec{%s}"),
        "COMMA ABOVE": ("", r"\mbox{'}\!%s"),
        "REVERSED COMMA ABOVE": ("", r"\mbox{`}\!%s"),
        "GREEK YPOGEGRAMMENI": ("", r"{%s}_\iota"),
        "LONG SOLIDUS OVERLAY": ("", r"\not%s"),
    }.items()
}
"""Each in text and in math mode, where it has such a form."""

_STYLES = {
    "<sub>": r"$_{\mbox{\scriptsize %s}}$",
    "<super>": r"$^{\mbox{\scriptsize %s}}$",
    "<font>": r"\textbf{%s}",
}
_ABOVE = 230
"""Unicode's combining class of accents that sit on top."""
_ACCENTED = re.compile(f".[{''.join(_ACCENTS)}]*", re.DOTALL)
_SPACES = re.compile(r"[\s\x00-\x1f\x7f-\x9f]")


def escaped(text: str) -> str:
    """For text mode. A character of another script stays as it is, and needs a font that has it."""
    letters = _ACCENTED.findall(unicodedata.normalize("NFC", _SPACES.sub(" ", text)))
    # Two of these in a row would join into a dash or a quotation mark.
    return "".join(
        rf"\mbox{{{letter}}}" if letter == following and letter in "-'," else _spelling(letter)
        for letter, following in pairwise([*letters, ""])
    )


def _spelling(letter: str) -> str:
    if letter in _TEXT:
        return _TEXT[letter]
    if letter in MATH:
        return f"${MATH[letter]}$"
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if accents:
        known = _spelling(base).isascii() and all(accent in _ACCENTS for accent in accents)
        return _accented(base, accents) if known else letter
    # Unicode says what ², ℝ and ĳ are variants of.
    style, *codes = unicodedata.decomposition(base).split() or [""]
    plain = escaped("".join(chr(int(code, 16)) for code in codes))
    return _STYLES.get(style, "%s") % plain if plain and plain.isascii() else base


def _accented(base: str, accents: list[str]) -> str:
    """Only math mode can stack accents, or put one on a Greek letter."""
    if base in "ij" and _ABOVE in map(unicodedata.combining, accents):
        base = {"i": "ı", "j": "ȷ"}[base]
    spelling = _spelling(base)
    for count, accent in enumerate(accents):
        in_text, in_math = _ACCENTS[accent]
        if in_math and (count or base in MATH or not in_text):
            inner = spelling[1:-1] if spelling.startswith("$") else rf"\mbox{{{spelling}}}"
            spelling = f"${in_math % inner}$"
        else:
            spelling = in_text % (rf"\mbox{{{spelling}}}" if "$" in spelling else spelling)
    return spelling
