"""The world model: self-localisation, ball and player tracking, and the intercept table."""
