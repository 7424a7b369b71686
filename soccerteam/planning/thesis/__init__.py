"""The thesis profile's rollout and criteria."""
