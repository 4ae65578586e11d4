"""Field notes: what someone learned about a symbol or a path, and whether it still holds."""
