"""Where a link leads: to a copy of the editor that its readers can reach."""

import re
from html import escape
from urllib.parse import quote

from sepset import SepsetError

_ABSOLUTE = re.compile(r"(?i)https?://([^/?@\\]+)([/?].*)?")
_LOCAL = re.compile(r"(?i)file:|[a-z]:[/\\]|\\\\|~/|/(home|Users)/")
_HOST_OR_SCHEME = re.compile(r"[^/]*:|[^/.]+\.[^/]+/|//|www\.")
_LOOPBACK = re.compile(r"(?i)https?://(localhost|127\.[0-9.]+|\[::1\])(?![^:/])")


def site_address(typed: str) -> str:
    """A web address, or one relative to the page that holds the link.

    >>> site_address(" https://example.org/my notes/sepset.html#top")
    'https://example.org/my%20notes/sepset.html'
    """
    address = typed.partition("#")[0].strip()
    if not address:
        raise SepsetError("Give the address at which your readers will find the editor.")
    if _LOCAL.match(address):
        raise SepsetError("That is a place on this computer, which nobody else can open.")
    if not _ABSOLUTE.fullmatch(address) and _HOST_OR_SCHEME.match(address):
        raise SepsetError("Begin a web address with https://, and leave out any user name.")
    return quote(address, safe="%/:?&=@[]+,;~!$*", errors="replace")


def reach_of(address: str) -> str:
    """Who can't follow a link to it, if anyone."""
    if _LOOPBACK.match(address):
        return "This address works only on this computer."
    if not _ABSOLUTE.fullmatch(address):
        return "This address is relative, so it works only from a page of the same site."
    return ""


def link_to(address: str, packed: str) -> str:
    return f"{address}#open={packed}"


def frame_of(address: str, packed: str, title: str) -> str:
    """Each figure starts its own Python, so none is loaded until the reader comes near it."""
    return (
        f'<iframe title="{escape(title)}" loading="lazy" width="100%" height="540"'
        f' style="box-sizing: border-box; border: 1px solid #8884; border-radius: 8px"'
        f' src="{escape(address)}#embed={packed}"></iframe>'
    )
