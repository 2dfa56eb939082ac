"""Flooding on a code's factor graph, for many words, with one number for each message.

A message about a bit is its odds, P(1) / P(0), which needs no normalising. A bit multiplies odds,
and a check combines them as

a ⊕ b = (a + b) / (1 + a · b)

This is only a short cut through `loop.Run`, whose answers it gives. It leaves to that any word
which odds can't hold, as with a true zero, and any whose messages may have converged.
"""

import math
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sepset.model import Array, ParityFactor
from sepset.passing.itinerary import Itinerary
from sepset.passing.options import Options
from sepset.passing.problem import Problem
from sepset.passing.slices import Progress

_CELLS_ABREAST = 1 << 17
_MESSAGE_DEPTH, _BELIEF_DEPTH, _PRODUCT_DEPTH = 160, 340, 1000
"""In bits. A belief over a message may be squared, and a bit's product can't leave the range."""
_GLANCE = 32


class DecodedWords(NamedTuple):
    """For each word, its bits' odds. A word that was left has had no `sweeps`."""

    odds: Array
    log_z: Array
    sweeps: NDArray[np.intp]
    is_codeword: NDArray[np.bool_]


class _Side:
    """The bits or the checks. Those of one degree have their edges in a (degree, nodes) block."""

    def __init__(self, edges: Iterable[Sequence[int]]) -> None:
        alike: defaultdict[int, list[Sequence[int]]] = defaultdict(list)
        for own in edges:
            alike[len(own)].append(own)
        blocks = [np.array(nodes, np.intp).T for nodes in alike.values()]
        self.edges, self._shapes = np.concatenate(blocks, None), [block.shape for block in blocks]

    def blocks(self, messages: NDArray[Any]) -> Iterator[NDArray[Any]]:
        """Views of (words, edges), as (words, degree, nodes)."""
        end = 0
        for degree, nodes in self._shapes:
            start, end = end, end + degree * nodes
            yield messages[:, start:end].reshape(len(messages), degree, nodes)


class OddsDecoder:
    """Its arrays have a row for each word, and the bits in the order of `names`."""

    def __init__(self, problem: Problem, options: Options) -> None:
        outgoing, self._options = problem.wiring.outgoing, options
        edges = [[message >> 1 for message in sent] for sent in outgoing]
        bits = [cluster for cluster, terms in enumerate(problem.terms) if not terms]
        bits.sort(key=lambda cluster: len(edges[cluster]))
        self.names = [problem.scopes[cluster][0] for cluster in bits]
        self._bits = _Side([edges[cluster] for cluster in bits])
        self._checks = _Side(
            [own for own, terms in zip(edges, problem.terms, strict=True) if terms]
        )
        self._to_checks = self._bits.edges.argsort().take(self._checks.edges)
        self._to_bits = self._to_checks.argsort()
        places = {name: place for place, name in enumerate(self.names)}
        self._bit_of = np.array([places[problem.sepsets[edge][0]] for edge in self._checks.edges])
        self._depth = min(_MESSAGE_DEPTH, _PRODUCT_DEPTH // (len(edges[bits[-1]]) + 1))
        checks = [f for f in problem.model.factors if isinstance(f, ParityFactor)]
        self._log_scale = math.fsum([math.log(check.parity[0]) for check in checks])

    def decoding(self, channel: Array) -> Generator[Progress, None, DecodedWords]:
        """From the odds of each bit's evidence. Z is as if that gave each 0 a weight of 1."""
        count = len(channel)
        found = DecodedWords(
            np.empty(channel.shape),
            np.empty(count),
            np.zeros(count, np.intp),
            np.zeros(count, bool),
        )
        waiting = np.flatnonzero(_within(channel, self._depth))
        abreast = max(1, _CELLS_ABREAST // len(self._to_bits))
        words, ages, heard = waiting[:0], waiting[:0], np.ones((0, len(self._to_bits)))
        beliefs = channel[:0]
        while len(words) or len(waiting):
            yield Progress(0, 0, 0, None)
            joining, waiting = np.split(waiting, [abreast - len(words)])
            words, ages = np.append(words, joining), np.append(ages, 0 * joining) + 1
            heard = np.concatenate([heard, np.ones((len(joining), heard.shape[1]))])
            beliefs = np.concatenate([beliefs, channel[joining]])
            asked, replies, heard, beliefs = self._sweep(channel[words], beliefs, before := heard)
            is_held = _within(heard, self._depth) & _within(beliefs, _BELIEF_DEPTH)
            is_codeword = self._are_codewords(beliefs > 1)
            is_sound = is_held & (is_codeword | self._are_moving(heard, before))
            ends = is_codeword | (ages >= self._options.max_sweeps)
            if len(done := np.flatnonzero(is_sound & ends)):
                rows = words[done]
                found.odds[rows], found.sweeps[rows] = beliefs[done], ages[done]
                found.is_codeword[rows] = is_codeword[done]
                found.log_z[rows] = self._log_z(asked[done], replies[done], beliefs[done])
            if not (going := is_sound & ~ends).all():
                words, ages, heard, beliefs = (
                    words[going],
                    ages[going],
                    heard[going],
                    beliefs[going],
                )
        return found

    @np.errstate(all="ignore")
    def _sweep(self, channel: Array, beliefs: Array, heard: Array) -> tuple[Array, ...]:
        """What the checks are asked and reply; those replies as the bits hear them; and beliefs."""
        sent, end = np.empty(heard.shape), 0
        for own, out in zip(*map(self._bits.blocks, (heard, sent)), strict=True):
            start, end = end, end + own.shape[2]
            np.divide(beliefs[:, None, start:end], own, out=out)
        asked, replies = sent.take(self._to_checks, 1, None, "wrap"), sent
        for own, out in zip(*map(self._checks.blocks, (asked, replies)), strict=True):
            _from_the_rest(own, out)
        heard = replies.take(self._to_bits, 1, None, "wrap")
        products = [np.multiply.reduce(own, 1) for own in self._bits.blocks(heard)]
        return asked, replies, heard, channel * np.concatenate(products, 1)

    def _are_codewords(self, ones: NDArray[np.bool_]) -> NDArray[np.bool_]:
        blocks = self._checks.blocks(ones.take(self._bit_of, 1, None, "wrap"))
        return ~np.any([np.logical_xor.reduce(block, 1).any(1) for block in blocks], 0)

    @np.errstate(all="ignore")
    def _are_moving(self, new: Array, old: Array) -> NDArray[np.bool_]:
        """By well more than the tolerance. A glance at a few messages most often shows that."""
        least, moving = 2 * self._options.tolerance + 1e-14, np.zeros(len(new), bool)
        for seen in (np.s_[:_GLANCE], np.s_[:]):
            if len(rest := np.flatnonzero(~moving)):
                changes = 1 / (1 + new[rest, seen]) - 1 / (1 + old[rest, seen])
                moving[rest] = np.abs(changes).max(1) > least
        return moving

    def _log_z(self, asked: Array, replies: Array, beliefs: Array) -> Array:
        """Bethe's estimate. A check's total is ∏ (1 + asked), over 1 + the ⊕ of them all."""
        total = np.log(1 + beliefs).sum(1) + np.log((1 + asked) / (1 + asked * replies)).sum(1)
        for own, reply in zip(*map(self._checks.blocks, (asked, replies)), strict=True):
            total -= np.log(1 + _combined(own[:, 0], reply[:, 0])).sum(1)
        return np.asarray(total + self._log_scale)


def suits_odds(problem: Problem, itinerary: Itinerary) -> bool:
    """Whether it is a decoder's run on strict, even checks, with all of its evidence to come."""
    options, model = itinerary.options, problem.model
    settings = options.reduction, options.stop, itinerary.schedule, options.damping, options.order
    if settings != ("sum", "feasible", "flooding", 0, None) or not itinerary.repeats:
        return False
    are_strict = (
        isinstance(factor, ParityFactor) and factor.parity[0] > 0 == factor.parity[1]
        for factor in model.factors
    )
    is_code = not model.evidence and set(model.sizes.values()) == {2} and all(are_strict)
    return is_code and _is_factor_graph(problem)


def _is_factor_graph(problem: Problem) -> bool:
    """With a bare node for each variable, which has its inlet, and no factor of one variable."""
    model, sources = problem.model, problem.wiring.sources
    is_bit = [len(scope) == 1 for scope in problem.scopes]
    clusters = zip(is_bit, problem.scopes, problem.terms, strict=True)
    return (
        not problem.findings
        and sum(is_bit) == len(model.sizes)
        and all([len(t.scope) for t in own] == [len(s)] * (not bit) for bit, s, own in clusters)
        and all(is_bit[sources[m]] != is_bit[sources[m ^ 1]] for m in range(len(sources)))
        and all(problem.sepsets)
        and len(problem.sepsets) == sum([len(factor.scope) for factor in model.factors])
        and all(is_bit[cluster] for cluster in problem.inlets.values())
    )


def _within(odds: Array, depth: int) -> NDArray[np.bool_]:
    return np.asarray((odds.min(1) > 2.0**-depth) & (odds.max(1) < 2.0**depth))


def _combined(one: Array, other: Array, out: Array | None = None) -> Array:
    even = one * other
    even += 1
    odd = np.add(one, other, out=out)
    odd /= even
    return odd


def _from_the_rest(odds: Array, out: Array) -> None:
    """For each of (words, degree, checks), the ⊕ of the others: its partner, and all beyond."""
    words, degree, checks = odds.shape
    if degree == 2:
        out[...] = odds[:, ::-1]
        return
    half = degree // 2
    first, second = odds[:, :half], odds[:, half : 2 * half]
    pairs, beyond = np.empty((2, words, degree - half, checks))
    _combined(first, second, pairs[:, :half])
    pairs[:, half:] = odds[:, 2 * half :]
    _from_the_rest(pairs, beyond)
    _combined(second, beyond[:, :half], out[:, :half])
    _combined(first, beyond[:, :half], out[:, half : 2 * half])
    out[:, 2 * half :] = beyond[:, half:]
