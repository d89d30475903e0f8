"""Where faces come from, and dice as people write them."""
