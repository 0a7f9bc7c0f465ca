"""The live channel: a WebSocket that carries requests from the page to the model and back."""
