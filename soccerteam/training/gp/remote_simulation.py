"""The task simulation on the official server, with a trainer for placement and ground truth."""

import contextlib
from collections.abc import Iterator, Sequence

from soccerteam.matches.udp.trainer_session import RemotePlayer, open_trainer_session
from soccerteam.training.gp.simulation import StartPose, TaskLineup, TaskSimulation


class RemoteTaskSimulation(TaskSimulation):
    """A simulation on an official server, which `exit_stack` owns. Its ground truth has positions only."""

    def __init__(self, lineup: TaskLineup, exit_stack: contextlib.ExitStack) -> None:
        super().__init__(lineup, seed=0)
        players = [
            RemotePlayer(index, self.percepts[i : i + 1], self.commands[i : i + 1])
            for i, index in enumerate(lineup.indices)
        ]
        self._session = exit_stack.enter_context(open_trainer_session(players, has_referee=False))

    def set_ball(self, pos: complex, vel: complex) -> None:
        """Set the ball's `pos` (m) and `vel` (m/cycle), in the server's frame, through the trainer."""
        super().set_ball(pos, vel)
        self._session.move_ball(pos, vel)

    def _position_players(self, poses: Sequence[StartPose]) -> None:
        self._session.send_trainer_commands("(recover)")
        for index, pose in zip(self.lineup.indices, poses, strict=True):
            self._session.move_player(index, *pose)

    def _exchange_messages(self) -> None:
        self._session.exchange_messages()
        self._session.copy_true_positions(self.state)


@contextlib.contextmanager
def open_official_simulation(lineup: TaskLineup) -> Iterator[TaskSimulation]:
    """Start an official server for `lineup`. Call it in a worker process: it enters a private network namespace."""
    with contextlib.ExitStack() as stack:
        yield RemoteTaskSimulation(lineup, stack)
