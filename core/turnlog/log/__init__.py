"""The stored log: frames, their hash chain, the codec and the file."""
