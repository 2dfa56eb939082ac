"""Answers that are worked out between frames. A reaction asks, and a panel reads."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from sepset import Model, Progress
from sepset_editor.core.jobs import PROMPT_SECONDS, SLICE_SECONDS, Steps
from sepset_editor.core.session import Session

Answer = TypeVar("Answer")


@dataclass
class _Task:
    inputs: tuple[object, ...]
    answer: Any = None
    settled: bool = False
    progress: Progress | None = None


class _Tasks(NamedTuple):
    by_name: Mapping[str, _Task] = {}


@dataclass(frozen=True)
class Background(Generic[Answer]):
    """A question whose answer takes time.

    `work` yields None or a `Progress` to go on, and its answer last. That depends on the
    `inputs` alone.
    """

    name: str
    inputs: Callable[[Session], tuple[object, ...]]
    work: Callable[[Session], Iterator[Answer | Progress | None]]

    def answer(self, session: Session) -> Answer | None:
        """For the inputs as they now are, so it is never stale."""
        answer: Answer | None = self._task(session).answer
        return answer

    def progress(self, session: Session) -> Progress | None:
        return self._task(session).progress

    def settle(self, session: Session, answer: Answer) -> None:
        """Stop the work, and let this be the answer until the inputs change."""
        task = _Task(self.inputs(session), answer, settled=True)
        session.keep(_Tasks({**session.part(_Tasks).by_name, self.name: task}))
        session.jobs.cancel(self.name)

    def _task(self, session: Session) -> _Task:
        task = session.part(_Tasks).by_name.get(self.name)
        return task if task and task.inputs == self.inputs(session) else _Task(())

    def request(
        self, session: Session, *, promptly: bool = True, patience: float = PROMPT_SECONDS / 2
    ) -> None:
        """Start the work if need be: `promptly`, before this frame, if all its steps are short.

        The frame then waits for it for up to `patience` seconds, and so do later frames.
        """
        tasks, inputs = session.part(_Tasks).by_name, self.inputs(session)
        task = tasks.get(self.name)
        if task and task.inputs == inputs and (task.settled or self.name in session.jobs):
            task.inputs = inputs  # The same objects compare at no cost.
            return
        session.keep(_Tasks({**tasks, self.name: (task := _Task(inputs))}))
        steps = _answering(session, session.model, task, self.work(session), patience)
        if promptly:
            session.jobs.begin(self.name, steps, patience)
        else:
            session.jobs.start(self.name, steps)


def _answering(
    session: Session, model: Model, task: _Task, work: Iterator[object], patience: float
) -> Steps:
    """An edit drops the work, even before its first step. The next frame may ask again."""
    if session.model is not model:
        return
    now = session.jobs.clock.steady
    due = now() + patience
    for step in work:
        if isinstance(step, Progress):
            task.progress = step
        else:
            task.answer = step
        if patience <= SLICE_SECONDS or now() >= due:
            yield None
            if session.model is not model:
                return
            due = now() + patience
    task.settled = True
