"""The frame around every feature: header, tabs, inspector, transport, pointing and undo."""

from . import (
    captions,
    header,
    inspector,
    looking,
    overlay,
    pointing,
    room,
    selection,
    transport,
    undo,
)
