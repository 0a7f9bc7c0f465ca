"""From pen strokes and pictures to the image that the network sees."""
