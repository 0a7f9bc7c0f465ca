"""The four hosts that the pages run in: Streamlit, a notebook, one HTML file and a static site."""
