"""The small worked examples behind the lessons. Angles are in degrees, anticlockwise; y is up."""
