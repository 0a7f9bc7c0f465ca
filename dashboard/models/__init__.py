"""The models that pages can ask about, and their traces as pages are given them."""

# The environment variables by which `serve --model` reaches the app.
MODEL_VARIABLE = "CAPSULE_LAB_MODEL"
FACTORY_VARIABLE = "CAPSULE_LAB_FACTORY"  # for module:factory
