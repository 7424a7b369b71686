"""Reading and writing game logs (.rcg)."""
