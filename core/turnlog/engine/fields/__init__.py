"""From one class declaration to parsing, checking, help and the wire form."""
