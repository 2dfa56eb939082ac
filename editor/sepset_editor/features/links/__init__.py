"""Links that carry a document, and the figures that they make in other pages."""

from . import following, sharing
