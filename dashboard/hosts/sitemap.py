"""The pages. A page's name is its address, its module under web/ and the key of its title."""

IN_BAR = ("home", "story", "scenes", "agreement", "routing")
IN_MENU = ("pose", "train", "rules", "claims", "model", "slips", "glossary")
# These addresses were released. Each opens the story at its own step, and no menu lists it.
LESSONS = (
    "lessons",
    "pooling",
    "matrices",
    "equivariance",
    "neuron",
    "face",
    "network",
    "loss",
    "uses",
)
PAGES = (*IN_BAR, *IN_MENU, *LESSONS)
