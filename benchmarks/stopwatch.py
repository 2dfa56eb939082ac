"""The time from a key or a click to the frame that shows its result, on the page's own clock."""

_ARM = """([canvas, until]) => {
  window.painted = new Promise((resolve) => {
    let start;
    for (const type of ["keydown", "pointerup"]) {
      addEventListener(type, (event) => (start = event.timeStamp), { capture: true, once: true });
    }
    // A task posted while a frame is being made runs once that frame is done.
    const stop = () => setTimeout(() => resolve(performance.now() - start));
    const plot = Bokeh.documents.at(-1).roots().find((r) => r.renderers?.[0]?.name === "GLOW");
    const { repainted } = Bokeh.index.get_one(plot);
    const isDone = () => start && (!until || document.querySelector(until));
    const onPaint = () => isDone() && (repainted.disconnect(onPaint), stop());
    const onChange = (_, observer) => start && (observer.disconnect(), requestAnimationFrame(stop));
    if (canvas) repainted.connect(onPaint);
    else new MutationObserver(onChange).observe(document.getElementById("panel"), {
      subtree: true, childList: true, characterData: true,
    });
  });
}"""


def paint_time(user, act, *, canvas=True, until=""):
    """Milliseconds until `act` has repainted the canvas, or else the side panel.

    A paint of the canvas counts only once the page has what the selector `until` finds.
    """
    user.wait()
    user.page.evaluate(_ARM, [canvas, until])
    act()
    return user.page.evaluate("window.painted")
