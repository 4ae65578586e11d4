"""The C++ ripwire's flags and output, as a translation onto our operations."""
