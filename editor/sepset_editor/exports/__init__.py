"""The drawing as SVG and TikZ, and beliefs as CSV."""
