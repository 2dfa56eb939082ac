"""One belief at many moments of a record. The moments are the kernel's batch."""

import math

import numpy as np

from sepset.model import Array
from sepset.passing.kernel.batches import Job
from sepset.passing.kernel.contraction import Want
from sepset.passing.kernel.network import Network, Site
from sepset.passing.kernel.semirings import to_logs
from sepset.passing.kernel.state import State
from sepset.passing.record import Record, RecordRows

_UNKNOWN = (math.nan, math.nan)


@np.errstate(all="ignore")
def course(
    network: Network, record: Record, site: Site, variable: str, counts: RecordRows
) -> Array:
    """A row for each count: the states' probabilities, or the mean and the variance."""
    state, slots = _heard(network, record, site, counts)
    job = Job(site.cohort, [site.member] * len(counts), (Want(site.mask([variable])),), slots)
    arithmetic, (product,) = job.compute(state)
    stored, _ = arithmetic.normalise(product)
    if site.cohort.algebra.continuous:
        [normals] = site.cohort.algebra.marginals((0,), stored)
        return np.array([normal or _UNKNOWN for normal in normals])
    shares = np.maximum(stored, 0.0)
    shares /= shares.sum(axis=0).clip(math.ulp(0))
    # Only a true zero is 0, however small a probability is.
    return np.where(to_logs(stored) > -math.inf, shares.clip(math.ulp(0)), 0.0).T


def _heard(
    network: Network, record: Record, site: Site, counts: RecordRows
) -> tuple[State, list[RecordRows]]:
    """A state of just the messages into a cluster at those counts, and each bundle's columns."""
    blocks: list[list[Array]] = [[pool.empty(0)] for pool in network.pools]
    slots = []
    for bundle, ports in zip(site.cohort.bundles, site.ports, strict=True):
        pool, held = network.pools[bundle.pool], blocks[bundle.pool]
        values = pool.empty(len(ports) * len(counts))
        # An edge that is only padding, or whose sepset is empty, brings the constant 1.
        values.fill(pool.algebra.arithmetic(0).one)
        if bundle.mask:
            replies = np.array([message ^ 1 for message in ports if message >= 0])
            rows = record.rows_over(replies, counts).ravel()
            values[:, : len(rows)] = record.stored(bundle.pool, rows)
        slots.append(sum(block.shape[1] for block in held) + np.arange(values.shape[1]))
        held.append(values)
    pools = [np.hstack(held) for held in blocks]
    return State(pools, [math.inf] * len(pools), network.binding), slots
