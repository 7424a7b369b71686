"""Co-evolutionary planning (CEVOP), independent of any domain."""
