"""The one writer of committed files, and the disposable cache."""
