"""Answers that are worked out between frames. A reaction asks, and a panel reads."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from sepset import Model
from sepset_editor.core.jobs import PROMPT_SECONDS, Steps
from sepset_editor.core.session import Session

Answer = TypeVar("Answer")


@dataclass
class _Task:
    inputs: tuple[object, ...]
    answer: Any = None
    settled: bool = False


class _Tasks(NamedTuple):
    by_name: Mapping[str, _Task] = {}


@dataclass(frozen=True)
class Background(Generic[Answer]):
    """A question whose answer takes time.

    `work` yields None to go on, and its answer last. That depends on the `inputs` alone.
    """

    name: str
    inputs: Callable[[Session], tuple[object, ...]]
    work: Callable[[Session], Iterator[Answer | None]]

    def answer(self, session: Session) -> Answer | None:
        """For the inputs as they now are, so it is never stale."""
        task = session.part(_Tasks).by_name.get(self.name)
        answer: Answer | None = (
            task.answer if task and task.inputs == self.inputs(session) else None
        )
        return answer

    def request(
        self, session: Session, *, promptly: bool = True, patience: float = PROMPT_SECONDS / 2
    ) -> None:
        """Start the work if need be: `promptly`, before this frame, if all its steps are short.

        The frame then waits for it for up to `patience` seconds.
        """
        tasks, inputs = session.part(_Tasks).by_name, self.inputs(session)
        task = tasks.get(self.name)
        if task and task.inputs == inputs and (task.settled or self.name in session.jobs):
            task.inputs = inputs  # The same objects compare at no cost.
            return
        session.keep(_Tasks({**tasks, self.name: (task := _Task(inputs))}))
        steps = _answering(session, session.model, task, self.work(session))
        if promptly:
            session.jobs.begin(self.name, steps, patience)
        else:
            session.jobs.start(self.name, steps)


def _answering(session: Session, model: Model, task: _Task, work: Iterator[object]) -> Steps:
    """An edit drops the work, even before its first step. The next frame may ask again."""
    if session.model is not model:
        return
    for task.answer in work:
        yield None
        if session.model is not model:
            return
    task.settled = True
