"""Message passing. `sepset.solve` and `sepset.Trace` are its two faces.

rule         sum-product, as the textbook has it: start here
schedules    which messages go together, as waves
loop         sends waves until there is a verdict
solver       chooses and keeps plans; plan runs the loop to its end, on an itinerary of waves
cases        evidence as columns, which inlets loads; answers has a row for each, counts their sums
targets      the messages that a few variables need; barren finds the tables that they don't
problem      a model and its evidence, laid onto a graph; wiring numbers its messages
kernel/      the rule again, for many clusters at once
readout      beliefs, log Z and calibration, from any state
marginals    the same for a whole model at the end; decoding finds the best assignment
likeliest    each variable's own best state, and whether those are possible together
rounding     whether a Gaussian answer has kept its digits
record       every message sent, which a trace reads back; course follows one belief
"""
