// What the page's address says: `#open=` or `#embed=`, and then a packed document.

/** The link in the address, if there is one. In a frame, every link makes a figure. */
export function linked() {
  const [, way, packed] = /^#(open|embed)=(.*)/s.exec(location.hash) ?? [];
  return way ? { packed, isFigure: way === "embed" || window.parent !== window } : null;
}

/** Whether the page shows only the canvas and the step bar. */
export const isFigure = linked()?.isFigure ?? false;
