"""Formation: home positions from the distribution, the ball and the learned offsets."""
