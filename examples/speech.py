"""Messages and view control:  soccerteam match --left examples.speech:Lookout+examples.speech:Listener"""

from soccerteam.agents.agent import Decision, GoalKeeper, Player


class Lookout(GoalKeeper):
    """Watches the whole pitch while the ball is far away, and names the opponent nearest to our goal."""

    def off_ball(self) -> Decision:
        view = self.view
        if view.ball.pos.real < -10 or not view.opponents:
            return super().off_ball()
        opponent = min(view.opponents, key=lambda opponent: opponent.pos.real)
        return view.suggestion.with_view_width("wide").with_message(f"watch {opponent.number}")


class Listener(Player, lines=["back"]):
    """Looks at the opponent that the goalie has just named."""

    def off_ball(self) -> Decision:
        for message in self.view.messages:
            if message.age == 0 and message.text.startswith("watch "):
                position = self.view.opponent_arrays.pos[int(message.text.split()[1]) - 1]
                return self.view.suggestion.with_neck_target(position).with_focus_target(position)
        return super().off_ball()
