"""Each module here lists the finding kinds that it defines in `KINDS`."""
