"""Exact values: sympy Rationals, closed forms for Gaussian densities, and functions of alpha."""
