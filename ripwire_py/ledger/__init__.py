"""The committed ledger of accepted findings."""
