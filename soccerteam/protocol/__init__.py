"""Parsers and serializers for the server's messages and log formats."""
