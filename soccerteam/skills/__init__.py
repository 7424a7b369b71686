"""Skills: converting an intent into body, view and say commands."""
