"""How likely a result is, found by putting every fall of the dice, or a sample of them, through the reducer."""
