"""The trapezoid rule in z = logit x, where a Beta density is f(z) = e^(az) (1 + e^z)^-(a+b) / B(a,b).

Every density is evaluated on one set of nodes, and a polynomial product gives its CDF at all of them. The cost does not
grow with the patients. It does grow with the depth of a tail, which is left to the panels or the series.

`bounds` derives the errors from the growth of f off the real line; `sinc` holds the weights of a running integral;
`grids` spaces the nodes evenly, and `stretched` crowds them round the narrowest arms; `field` finds the chance that
each of several arms is highest, and `pair` compares two. Start with `bounds`.
"""
