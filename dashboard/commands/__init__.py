"""One module for each subcommand. Each has ``run(arguments)``, and is imported only if used."""
