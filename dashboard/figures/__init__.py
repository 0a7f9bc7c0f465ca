"""Pure functions from results to figures.

Charts are Plotly figures written as plain dictionaries, which spares each step the time that Plotly
takes to validate one; the tests validate them. A point's ``customdata`` is the pair [i, j] that a
click on it selects, with None for a side that it leaves alone.
"""
