---
# Read by the league's tournament manager. Put your country here, as its flag's file is named.
country: unknown
name: SoccerTeam
description: A RoboCup 2D team in Python, whose plans are co-evolved
