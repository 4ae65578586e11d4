"""The command line: read a request, call one operation, print."""
