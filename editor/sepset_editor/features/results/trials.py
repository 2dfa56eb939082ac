"""Sending many words of the open code through a channel: what is asked for, and what was found."""

import zlib
from typing import NamedTuple

from sepset import Model, ModelError
from sepset_editor.core.bookmark import REMEMBERED, Remembered
from sepset_editor.core.commands import command
from sepset_editor.core.jobs import Steps
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session

JOB = "error-rates"
GRAPHS = {"bethe": "Factor graph", "ltrip": "LTRIP"}
_MOST_NOISES, _MOST_WORDS = 20, 10**7


class Trial(NamedTuple):
    """Whether the tab `is_shown` in place of the word. What is left empty suits the open code."""

    is_shown: bool = False
    channel: str = ""
    noises: tuple[float, ...] = ()
    words: int = 1000


class Tested(NamedTuple):
    """For each graph, its (noise, words, errors) at each noise, or why it could not be run."""

    code: int = 0
    channel: str = ""
    points: tuple[tuple[tuple[float, int, int], ...] | str, ...] = ()
    is_finished: bool = False


@memo
def fingerprint(model: Model) -> int:
    """Of the checks alone, so that neither a new name nor a new word outdates a curve."""
    from sepset.generators.codes import is_check

    places = {name: place for place, name in enumerate(model.sizes)}
    checks = [
        ([places[bit] for bit in check.scope], [a.tobytes() for a in check.arrays().values()])
        for check in filter(is_check, model.factors)
    ]
    return zlib.crc32(repr((len(places), checks)).encode())


def filled_in(session: Session) -> Trial:
    from sepset.generators.codes import CHANNELS
    from sepset.generators.error_rates import usual_noises

    trial, job = session.part(Trial), session.document.extras.get("job")
    usual = CHANNELS[0] if isinstance(job, dict) and "flips" in job else CHANNELS[1]
    channel = trial.channel if trial.channel in CHANNELS else usual
    noises = trial.noises or usual_noises(session.model, channel)
    return trial._replace(channel=channel, noises=noises)


@command("code-view")
def choose_view(session: Session, view: str) -> None:
    session.keep(session.part(Trial)._replace(is_shown=view == "rates"))


@command("trial-channel")
def choose_channel(session: Session, channel: str) -> None:
    """One channel's noises mean nothing to another."""
    session.keep(session.part(Trial)._replace(channel=channel, noises=()))


@command("trial-noises")
def set_noises(session: Session, text: str) -> None:
    from sepset.generators.codes import require_channel
    from sepset.text import read_list

    typed = read_list(text) if text.strip() else []
    noises, channel = sorted({n for n in typed if n is not None}), filled_in(session).channel
    if len(noises) > _MOST_NOISES:
        raise ModelError(f"A curve has at most {_MOST_NOISES} levels of noise.")
    for noise in noises:
        require_channel(channel, noise)
    session.keep(session.part(Trial)._replace(channel=channel, noises=tuple(noises)))


@command("trial-words")
def set_words(session: Session, text: str) -> None:
    from sepset.text import read_real

    # A count has no decimals, so a comma in it groups digits.
    if not 1 <= (words := read_real(text, ".")) <= _MOST_WORDS or words % 1:
        raise ModelError(f"The number of words is a whole number from 1 to {_MOST_WORDS:,}.")
    session.keep(session.part(Trial)._replace(words=int(words)))


@command("run-trial")
def run_trial(session: Session) -> None:
    session.jobs.begin(JOB, _sending(session, session.model, filled_in(session)))


def _sending(session: Session, model: Model, trial: Trial) -> Steps:
    """It stops if the checks change, or another document is opened."""
    from sepset.generators import measuring_frame_errors

    _, channel, noises, words = trial
    tested = Tested(fingerprint(model), channel)
    for curves in measuring_frame_errors(model, noises, channel, list(GRAPHS), words):
        if tested.points and (
            session.part(Tested) is not tested or fingerprint(session.model) != tested.code
        ):
            return
        points = tuple([curve.refusal or curve.points for curve in curves])
        if points != tested.points:
            session.keep(tested := tested._replace(points=points))
        sent = max([point.words for curve in curves for point in curve.points], default=0)
        yield f"Decoded {sent:,} of {words:,} words"
    session.keep(tested._replace(is_finished=True))


def _written(session: Session) -> object:
    trial, tested = session.part(Trial), session.part(Tested)
    if (trial, tested) == (Trial(), Tested()):
        return None
    points = [p if isinstance(p, str) else list(map(list, p)) for p in tested.points]
    asked = trial._asdict() | {"noises": list(trial.noises)}
    return asked | {"found": [tested.code, tested.channel, points, tested.is_finished]}


def _read(session: Session, value: object) -> None:
    match value:
        case {
            "is_shown": bool(is_shown),
            "channel": str(channel),
            "noises": list(noises),
            "words": int(words),
            "found": [int(code), str(tested_channel), list(curves), bool(is_finished)],
        } if all(map(_is_number, noises)) and 1 <= words <= _MOST_WORDS:
            session.keep(Trial(is_shown, channel, tuple(noises[:_MOST_NOISES]), words))
            if len(curves) == len(GRAPHS) and all(map(_is_curve, curves)):
                points = tuple([c if isinstance(c, str) else tuple(map(tuple, c)) for c in curves])
                session.keep(Tested(code, tested_channel, points, is_finished))


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and 0 <= value < 1e50


def _is_curve(curve: object) -> bool:
    if not isinstance(curve, list):
        return isinstance(curve, str)
    return all(isinstance(p, list) and len(p) == 3 and all(map(_is_number, p)) for p in curve)


REMEMBERED["trial"] = Remembered(_written, _read)
