"""The colours of the canvas and of the page around it. The builder reads this too."""

from enum import IntEnum


class Ink(IntEnum):
    """A colour by its role. The page knows `Ink.ACCENT_SOFT` as `var(--accent-soft)`."""

    NONE = 0
    CANVAS = 1
    SURFACE = 2
    SUNKEN = 3
    BORDER = 4
    LINE = 5
    MUTED = 6
    TEXT = 7
    SOLID = 8
    ACCENT = 9
    ACCENT_SOFT = 10
    ACCENT_GLOW = 11
    ON_ACCENT = 12
    DANGER = 13
    DANGER_SOFT = 14
    DANGER_GLOW = 15
    GOOD = 16
    GOOD_SOFT = 17
    CAUTION = 18
    CAUTION_SOFT = 19
    CAUTION_GLOW = 20
    SERIES_1 = 21
    SERIES_2 = 22
    SERIES_3 = 23
    SERIES_4 = 24
    SERIES_5 = 25
    SERIES_6 = 26
    VEIL = 27


SERIES = tuple(ink for ink in Ink if ink.name.startswith("SERIES"))

# Light, then dark, as RGBA. Indigo against vermilion survives every common colour blindness.
_COLOURS = {
    Ink.NONE: (0x00000000, 0x00000000),
    Ink.CANVAS: (0xFAFAFCFF, 0x131318FF),
    Ink.SURFACE: (0xFFFFFFFF, 0x1D1D24FF),
    Ink.SUNKEN: (0xF1F1F6FF, 0x292932FF),
    Ink.BORDER: (0xE2E2EAFF, 0x34343FFF),
    Ink.LINE: (0xA3A4B4FF, 0x68697BFF),
    Ink.MUTED: (0x5F6072FF, 0xA5A6B8FF),
    Ink.TEXT: (0x1C1C28FF, 0xECECF4FF),
    Ink.SOLID: (0x3A3B4DFF, 0xC6C7D6FF),
    Ink.ACCENT: (0x5048D8FF, 0xA7A3FFFF),
    Ink.ACCENT_SOFT: (0xEDECFDFF, 0x2D2B50FF),
    Ink.ACCENT_GLOW: (0x5048D840, 0xA7A3FF4D),
    Ink.ON_ACCENT: (0xFFFFFFFF, 0x15132FFF),
    Ink.DANGER: (0xBF3A0AFF, 0xFF9466FF),
    Ink.DANGER_SOFT: (0xFEEFE8FF, 0x3E241AFF),
    Ink.DANGER_GLOW: (0xE8590C45, 0xFF946650),
    Ink.GOOD: (0x08705FFF, 0x5CD6BCFF),
    Ink.GOOD_SOFT: (0xE2F5F0FF, 0x16332EFF),
    Ink.CAUTION: (0x855C00FF, 0xF0C55AFF),
    Ink.CAUTION_SOFT: (0xFDF4D8FF, 0x372E14FF),
    Ink.CAUTION_GLOW: (0xF0B40066, 0xF0C55A55),
    Ink.SERIES_1: (0x5048D8FF, 0xA7A3FFFF),
    Ink.SERIES_2: (0xD98A00FF, 0xF0B94AFF),
    Ink.SERIES_3: (0x009E73FF, 0x4ED0A5FF),
    Ink.SERIES_4: (0xCC5C9CFF, 0xEE9CCBFF),
    Ink.SERIES_5: (0x3AA0DCFF, 0x74C7F5FF),
    Ink.SERIES_6: (0xD55E00FF, 0xFF9466FF),
    Ink.VEIL: (0xFAFAFC99, 0x13131899),
}


def rgba(ink: Ink, *, dark: bool = False) -> int:
    return _COLOURS[ink][dark]


def css_colour(ink: Ink, *, dark: bool = False) -> str:
    return f"#{rgba(ink, dark=dark):08x}"


def css_name(ink: Ink) -> str:
    return f"--{ink.name.lower().replace('_', '-')}"


def css_variables() -> str:
    def block(dark: bool) -> str:
        return "".join(f"{css_name(ink)}:{css_colour(ink, dark=dark)};" for ink in Ink)

    return f":root{{{block(False)}}}:root[data-theme=dark]{{color-scheme:dark;{block(True)}}}"
