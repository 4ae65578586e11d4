"""What nobody explained: one set of heuristics, on the links between notes and on the uses between symbols."""
