"""The plan format, the knowledge base files, and plan lookup by constellation."""
