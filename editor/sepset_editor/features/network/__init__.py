"""The Network tab's answers: bars on its cards, the evidence's probability, and the way on."""

from . import bars, panels, way_on
