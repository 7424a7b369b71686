"""Play without the ball: positioning, marking, blocking, tackling and goalkeeping."""
