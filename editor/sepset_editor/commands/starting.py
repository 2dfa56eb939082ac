"""What the page says when Python has started."""

from sepset.document import Document
from sepset_editor.commands.table import command
from sepset_editor.examples import EXAMPLES
from sepset_editor.session import Session


@command("start")
def start(session: Session) -> None:
    session.open(EXAMPLES["five-clusters"].build(), "legal")
    session.emit("ready")


@command("new", "New", menu="File", icon="file-plus")
def new(session: Session) -> None:
    session.open(Document())
