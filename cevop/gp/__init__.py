"""Strongly typed genetic programming. Trees are interpreted by a kernel, and serialised as s-expressions."""
