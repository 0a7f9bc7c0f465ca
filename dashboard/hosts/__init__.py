"""The routing page away from the app: in a file, and in a notebook. Neither needs Streamlit."""
