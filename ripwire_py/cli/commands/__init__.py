"""Each module here is one subcommand, named after the module and exposed as `command`."""
