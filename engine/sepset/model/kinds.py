"""The kinds of factor that files hold."""

from sepset.model.factors import AnyFactor
from sepset.model.gaussians import GaussianFactor
from sepset.model.parity import ParityFactor
from sepset.model.sparse import SparseFactor
from sepset.model.tables import Factor

KINDS: list[type[AnyFactor]] = [Factor, GaussianFactor, SparseFactor, ParityFactor]
