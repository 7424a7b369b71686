"""The agents: the classes that users extend, the team's configuration, the decision cycle and its traces."""
