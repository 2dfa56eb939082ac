"""Independence among the selected variables: asked by selecting, and answered on the canvas."""

from . import painter, panels
