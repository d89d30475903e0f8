"""Other programs' files: spreadsheets, character exports and chats."""
