"""A player that follows a trained policy, with the observation and action code of `soccerteam.envs`."""

from os import PathLike
from typing import Any, ClassVar

from soccerteam.agents.agent import Decision, Player
from soccerteam.agents.decision_records import read_decision
from soccerteam.agents.view import View
from soccerteam.core.errors import UserError
from soccerteam.core.records import allocate, as_numpy, new
from soccerteam.game.modes import Mode
from soccerteam.models.policy.absence import ALL_PRESENT_MASK
from soccerteam.models.policy.actions import allocate_actions, apply_action, write_action_mask
from soccerteam.models.policy.features import allocate_observations, write_observation
from soccerteam.models.policy.network import Policy, load_policy
from soccerteam.skills.intent import Intent
from soccerteam.world.world_model import WorldModel


class PolicyRunner:
    """Evaluates `policy` for one player."""

    def __init__(self, policy: Policy) -> None:
        self._policy, self._slots, self._intents = policy, policy.layout.create_slots(), allocate(Intent, 1)
        self._uses_skills = policy.layout.actions == "skills"
        self._observation = allocate_observations(self._slots, ())
        self._action, self._mask = allocate_actions(policy.layout.actions, self._slots, ())

    def compute_decision(self, world: WorldModel) -> Decision:
        """Return the policy's decision for `world`."""
        write_observation(world, ALL_PRESENT_MASK, self._slots, self._observation)
        write_action_mask(world, self._slots, self._uses_skills, self._mask)
        self._action[:] = self._policy.select_actions(self._observation, self._mask)
        apply_action(world, self._slots, self._uses_skills, self._action, self._mask, self._intents[0])
        return read_decision(as_numpy(self._intents).item())


class PolicyPlayer(Player):
    """Subclass it as in `class Learned(PolicyPlayer, policy="policy.npz", unums=[11]): pass`.

    The policy decides in play_on, and at restarts other than the kick-off. Otherwise the team's decision applies.
    """

    policy: ClassVar[Policy]

    def __init_subclass__(cls, policy: Policy | str | PathLike[str] | None = None, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if policy is not None:
            cls.policy = policy if isinstance(policy, Policy) else load_policy(policy)
            if cls.policy.layout.observations != "belief":
                raise UserError(f"the policy of {cls.__name__} observes the true state, which no player has in a match")
            PolicyRunner(cls.policy).compute_decision(new(WorldModel))  # compiles the kernels before the match

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self._runner = PolicyRunner(self.policy)

    def on_ball(self) -> Decision:
        """Return the policy's decision."""
        return self._runner.compute_decision(self.view.world)

    def off_ball(self) -> Decision:
        """Return the policy's decision."""
        return self._runner.compute_decision(self.view.world)

    def set_play(self) -> Decision:
        """Return the policy's decision at a restart other than the kick-off, and otherwise the team's."""
        if Mode.KICK_IN <= self.view.mode <= Mode.GOAL_KICK:
            return self._runner.compute_decision(self.view.world)
        return self.view.suggestion
