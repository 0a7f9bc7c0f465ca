"""The same functions as the plain network, arranged for a CPU."""
