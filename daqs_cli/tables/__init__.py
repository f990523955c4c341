"""The one reader, the one writer, the JSON documents and the limits."""
