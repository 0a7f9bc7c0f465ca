"""The models that pages can ask about, and their traces as pages are given them."""
