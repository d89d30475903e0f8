"""Maps from files: Text Mapper and Tiled."""
