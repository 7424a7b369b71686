"""The field evaluator and the pass model."""
