"""The page's controls. An event attribute holds the command to send, made by `call`.

`data-click` is sent as it is; `data-change` and `data-input` add the control's value;
`data-submit` adds a form's fields; `data-enter` and `data-leave` follow the pointer and the focus.
A double click is one click, except on a control with `data-repeats`.
"""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, Literal

import htpy as h
from htpy import Element, Node, VoidElement

from sepset import Model
from sepset_editor.core.appearance import Keyboard
from sepset_editor.core.commands import COMMANDS
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session
from sepset_editor.widgets.glossary import term

Tone = Literal["plain", "accent", "good", "caution", "danger"]
Look = Literal["plain", "quiet", "primary", "icon"]

_STEPPING = ("step-", "skip-", "chevron-", "plus", "minus", "undo", "redo")
"""The symbols of buttons that go one step further with each press, however quick."""


def call(name: str, *arguments: object) -> str:
    return json.dumps([name, *arguments], ensure_ascii=False)


def pointing_at(item: Item) -> dict[str, str]:
    """Attributes that light an item up on the canvas while their element is pointed at."""
    return {"data-enter": call("hover", item.key), "data-leave": call("hover")}


def leading_to(item: Item) -> dict[str, str]:
    """Attributes of a button that lights an item up on the canvas, and selects it."""
    return {**pointing_at(item), "type": "button", "data-click": call("pick", item.key)}


def icon(name: str) -> Element:
    """One of Lucide's icons."""
    return h.i(class_=f"icon icon-{name}", aria_hidden="true")


def button(
    label: str,
    action: str,
    *,
    symbol: str = "",
    look: Look = "plain",
    blocked: str | None = None,
    title: str | None = None,
    **attributes: Any,
) -> Node:
    """A blocked button keeps its place, and says why. One that no feature answers is left out."""
    if action.split('"')[1] not in COMMANDS:
        return None
    return _button(label, action, symbol, look, blocked, title, **attributes)


@lru_cache(maxsize=1 << 10, typed=True)
def _button(
    label: str,
    action: str,
    symbol: str,
    look: Look,
    blocked: str | None,
    title: str | None,
    **attributes: Any,
) -> Node:
    """Most buttons are the same from frame to frame, and are slow to write."""
    element = h.button(
        type="button",
        class_=f"button {look}",
        data_click=action,
        aria_label=label if look == "icon" else None,
        aria_disabled="true" if blocked else None,
        title=blocked or title or (label if look == "icon" else None),
        **{"data_repeats": symbol.startswith(_STEPPING)} | attributes,
    )[icon(symbol) if symbol else None, h.span[label] if look != "icon" else None]
    return rendered(element)


def closer(name: str) -> Node:
    return button("Close", call(name), symbol="x", look="icon")


def command_button(session: Session, name: str, look: Look = "plain", label: str = "") -> Node:
    if (entry := COMMANDS.get(name)) is None:
        return None
    shortcut = f" ({chord_text(session, entry.keys[0])})" if entry.keys else ""
    return button(
        label or entry.label,
        call(name),
        symbol=entry.icon,
        look=look,
        blocked=entry.blocked(session),
        title=entry.label + shortcut,
    )


def chord_text(session: Session, chord: str) -> str:
    """A shortcut as it is printed on this user's keyboard."""
    names = {"ArrowLeft": "←", "ArrowRight": "→", "ArrowUp": "↑", "ArrowDown": "↓", "Escape": "Esc"}
    apple = session.part(Keyboard).apple
    names |= {"Mod+": "⌘", "Shift+": "⇧", "Alt+": "⌥"} if apple else {"Mod+": "Ctrl+"}
    for name, printed in names.items():
        chord = chord.replace(name, printed)
    return chord


@lru_cache(maxsize=1 << 8, typed=True)
def text_field(label: str, value: str, action: str, **attributes: Any) -> VoidElement:
    """Commits on Enter or on leaving. Escape puts the value back."""
    defaults = {"class_": "field", "spellcheck": "false", "autocomplete": "off"}
    return h.input(aria_label=label, value=value, data_change=action, **(defaults | attributes))


def choice(label: str, value: str, options: Mapping[str, str], action: str) -> Element:
    """A drop-down list of values, each with its text."""
    return h.select(".field", aria_label=label, data_change=action)[
        (h.option(value=key, selected=key == value)[text] for key, text in options.items())
    ]


def option(text: str, chosen: bool, action: str, **attributes: Any) -> Element:
    """One of several buttons, of which one is pressed."""
    return h.button(type="button", aria_pressed=flag(chosen), data_click=action, **attributes)[text]


def tab_button(is_open: bool, action: str, **attributes: str) -> Element:
    """Of a list of tabs, the Tab key stops only at the open one."""
    return h.button(
        attributes,
        role="tab",
        aria_selected=flag(is_open),
        tabindex="0" if is_open else "-1",
        data_click=action,
    )


def abreast(label: str, options: Node) -> Element:
    """Exclusive options side by side."""
    return h.div(".segments", role="group", aria_label=label)[options]


def segments(label: str, value: str, options: Mapping[str, str], name: str) -> Element:
    """A few values, each with its text. The command `name` is sent the chosen one."""
    buttons = (option(text, key == value, call(name, key)) for key, text in options.items())
    return abreast(label, buttons)


def tick(label: Node, checked: bool, action: str, **attributes: Any) -> Element:
    """A checkbox in the shape of a chip."""
    return h.label(".tick", **attributes)[
        h.input(type="checkbox", checked=checked, data_change=action), h.span[label]
    ]


def setting(label: Node, control: Node) -> Element:
    return h.div(".setting")[h.span(".label")[label], control]


def column_heads(titles: Iterable[str]) -> Element:
    return h.thead[h.tr[(h.th(scope="col")[title] for title in titles)]]


def under_way(words: str) -> Node:
    return [h.span(".spinner"), h.span(".label")[words]]


def pill(text: str, tone: Tone = "plain", symbol: str = "", title: str | None = None) -> Element:
    return h.span(class_=f"pill {tone}", title=title)[icon(symbol) if symbol else None, term(text)]


def section(title: str, *content: Node, actions: Node = None) -> Element:
    return h.section(".section")[h.header[h.h3[term(title)], actions], content]


def row(*content: Node) -> Element:
    return h.div(".row")[content]


def hint(*content: Node) -> Element:
    return h.p(".hint")[content]


def blank(symbol: str, title: str, *content: Node, tone: Tone = "plain") -> Element:
    """What a panel says when it has nothing to list."""
    return h.div(class_=f"blank {tone}")[icon(symbol), h.strong[title], h.p[content]]


def dialog(title: str, *content: Node, size: Literal["narrow", "wide"] = "narrow") -> Element:
    return h.dialog(class_=f"dialog {size}", aria_label=title)[
        h.div(".dialog-body", tabindex="0")[content],
        h.header[h.h2[title], closer("dismiss")],
    ]


def flag(value: bool) -> str:
    """A boolean as ARIA spells it."""
    return "true" if value else "false"


def rendered(content: Node) -> Node:
    """HTML turned to text now, so that a memo of it saves the rendering too."""
    return h.fragment[content].__html__()


def heading(kind: str, title: Node, *actions: Node) -> Node:
    return h.header(".heading")[h.div[h.span(".kind")[term(kind)], title], actions]


def chips(model: Model, items: Iterable[Item]) -> Node:
    """Names that lead to their items."""
    return h.div(".chips")[(_chip(item, model.title(item.name)) for item in items)]


@lru_cache(maxsize=1 << 8)
def _chip(item: Item, title: str) -> Node:
    return rendered(h.button(".chip", leading_to(item), data_carry=item.key)[title])


def canvas_tip(session: Session, x: float, y: float, text: str) -> Node:
    left, top = session.view.viewport.on_screen((x, y))
    return h.div(".click-tip", style=f"left:{left:.0f}px;top:{top:.0f}px", aria_hidden="true")[text]


def and_more(count: int) -> Node:
    return hint(f"And {count:,} more.") if count > 0 else None
