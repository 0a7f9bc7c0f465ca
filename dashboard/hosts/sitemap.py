"""The pages. A page's name is its address, its module under web/ and the key of its title."""

TOOLS = ("home", "agreement", "routing", "pose", "train", "rules", "claims", "model")
LESSONS = ("pooling", "matrices", "equivariance", "neuron", "face", "network", "loss", "uses")
LEARN = ("lessons", *LESSONS, "slips", "glossary")
