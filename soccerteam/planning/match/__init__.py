"""The match profile: plans scored in goals by the agents' own evaluation."""
