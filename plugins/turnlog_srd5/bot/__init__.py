"""What a sensible creature does. It reads each ability's steps, and knows none by name. No sum here enters a ruling."""
