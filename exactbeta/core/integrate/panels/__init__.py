"""The integrator for any shapes: ∫ f_j Π F_l to a relative error bound, for best arms, margins and tails.

It works in z = logit x, where every Beta density is smooth and log-concave, with no end-point singularity.
`curve` bounds one density in floats, and `cell` the integrand on an interval; `plan` uses that to discard most of the
line and cut the rest into panels; `taylor` integrates a panel in ball arithmetic; `tail` starts each CDF; `integrate`
sweeps from left to right. Start with `integrate`.
"""
