"""Mathematics for the page and for LaTeX."""
