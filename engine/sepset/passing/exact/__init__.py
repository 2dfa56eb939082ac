"""Exact answers for a model whose first junction tree is too costly.

`route` makes the model smaller and chooses how to solve it, within a `budget`. If its tree still
doesn't fit, a `cutset` splits it into `parts`, which are solved in turn and added up to a `result`.
"""
