"""`soccerteam serve`: the simulator behind rcssserver 19's protocol. Only `network` uses sockets."""
