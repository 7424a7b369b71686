import socket

from soccerteam.matches.udp.join_monitor import JoinMonitor


def test_join_monitor_detects_players_and_the_kick_off():
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        monitor = JoinMonitor(server.getsockname()[1])
        assert not monitor.poll_frame()
        monitor_address = server.recvfrom(100)[1]
        for time in (0, 1):
            server.sendto(b"(show %d ((b) 0 0 0 0) ((l 1) 0 0x9 -50 0))\0" % time, monitor_address)
            assert monitor.poll_frame() and monitor.player_sides == [1] and monitor.has_kicked_off == (time > 0)
        monitor.close()
