"""One module for each optional table of the configuration; its `Settings` class is the schema."""
