"""Pure functions from results to the charts of the Claims and Model pages.

Charts are Plotly figures written as plain dictionaries, which spares the time that Plotly takes to
validate one; the tests validate them. A click on a point hands its ``customdata`` to the page.
"""
