"""What the product does, free of any way to ask for it or to show it."""
