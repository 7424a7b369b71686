"""The embedded server: the step, the referee, the sensors and UDP."""
