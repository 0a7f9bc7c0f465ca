"""Putting the claims about capsules to the test, with three small networks of equal size."""
