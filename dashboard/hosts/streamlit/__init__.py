"""The Streamlit host: its script, its routes, and the WebSocket that carries the calls."""
