"""Putting the claims about capsules to the test, with small networks of about equal size."""
