"""A trained policy: a multilayer perceptron and the layout of its observations and actions, in one .npz file."""

import io
import math
import zipfile
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
import numpy.typing as npt

from cevop.jit import kernel
from soccerteam.core.errors import UserError
from soccerteam.core.files import write_atomically
from soccerteam.core.records import new
from soccerteam.core.yamlfile import Section
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.models.policy.actions import ActionType, Mask, list_action_names
from soccerteam.models.policy.features import Floats, Slots, list_feature_names

ObservationType = Literal["belief", "state"]
Activation = Literal["tanh", "relu"]


class Layout(Section, frozen=True):
    """What the observations and actions of an environment or a policy mean."""

    observations: ObservationType
    actions: ActionType
    teammate_count: Annotated[int, msgspec.Meta(ge=0, lt=TEAM_SIZE)]
    opponent_count: Annotated[int, msgspec.Meta(ge=0, le=TEAM_SIZE)]
    has_goalie_slot: bool

    @property
    def feature_names(self) -> list[str]:
        """The name of each element of an observation."""
        return list_feature_names(self.teammate_count, self.opponent_count)

    @property
    def action_names(self) -> list[str]:
        """The name of each skill, or of each element of a command action."""
        return list_action_names(self.actions, self.teammate_count, self.opponent_count)

    @property
    def mask_key(self) -> str:
        """The key of the mask in an environment's infos. PettingZoo reserves `action_mask` for discrete actions."""
        return "action_mask" if self.actions == "skills" else "command_mask"

    def create_slots(self) -> Slots:
        """Return an empty slot record of this layout."""
        names = ("teammate_count", "opponent_count", "has_goalie_slot")
        return new(Slots, **{name: getattr(self, name) for name in names})


class _Header(Section, frozen=True):
    version: Literal[1]
    layout: Layout
    activation: Activation
    uses_mask: bool


class Policy:
    """A deterministic policy. Its outputs are a score for each skill, or a command action."""

    def __init__(
        self,
        layout: Layout,
        layers: Sequence[tuple[npt.ArrayLike, npt.ArrayLike]],
        activation: Activation = "tanh",
        uses_mask: bool = False,
    ) -> None:
        """`layers` are (weight, bias) pairs, with weights of shape (outputs, inputs) as in `torch.nn.Linear`.

        `activation` follows every layer but the last. With `uses_mask`, the best available skill is chosen.
        """
        header = {"version": 1, "layout": layout, "activation": activation, "uses_mask": uses_mask}
        self.layout, self._header = layout, msgspec.convert(header, _Header)
        arrays = [(np.asarray(weight, np.float32), np.asarray(bias, np.float32)) for weight, bias in layers]
        sizes = [len(layout.feature_names), *(bias.size for _, bias in arrays[:-1]), len(layout.action_names)]
        if not arrays:
            raise ValueError("`layers` is empty")
        for index, (weight, bias) in enumerate(arrays):
            shapes, expected = (weight.shape, bias.shape), ((sizes[index + 1], sizes[index]), (sizes[index + 1],))
            if shapes != expected:
                raise ValueError(f"the weight and bias of layer {index} have shapes {shapes}, expected {expected}")
            if not (np.isfinite(weight).all() and np.isfinite(bias).all()):
                raise ValueError(f"layer {index} contains a number that is not finite")
        self._layers = [(np.ascontiguousarray(weight.T), bias.copy()) for weight, bias in arrays]

    def select_actions(self, observations: Floats, masks: Mask) -> npt.NDArray[np.generic]:
        """Return the action for each of `observations`, which may have any leading shape, as may `masks`."""
        input_size = len(self._layers[0][0])
        if observations.shape[-1:] != (input_size,):
            raise ValueError(f"`observations` has shape {observations.shape}, expected {input_size} features")
        values = np.ascontiguousarray(observations, np.float32).reshape(-1, input_size)
        for index, (weight, bias) in enumerate(self._layers, 1):
            outputs = np.empty((len(values), len(bias)), np.float32)
            _apply_layer(values, weight, bias, index < len(self._layers), self._header.activation == "tanh", outputs)
            values = outputs
        values = values.reshape(*observations.shape[:-1], -1)
        if self.layout.actions == "commands":
            return values.clip(-1.0, 1.0)
        return np.asarray((np.where(masks, values, -np.inf) if self._header.uses_mask else values).argmax(axis=-1))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the policy to `path`, as an .npz archive without pickled objects."""
        arrays: dict[str, Any] = {"header": np.frombuffer(msgspec.json.encode(self._header), np.uint8)}
        for index, (weight, bias) in enumerate(self._layers):
            arrays |= {f"weight{index}": weight.T, f"bias{index}": bias}
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **arrays)
        write_atomically(Path(path), buffer.getvalue())


def load_policy(path: str | PathLike[str]) -> Policy:
    """Read the file that `Policy.save` wrote to `path`. Raise UserError if it is not one."""
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            header = msgspec.json.decode(archive["header"].tobytes(), type=_Header)
            layers = [(archive[f"weight{index}"], archive[f"bias{index}"]) for index in range(len(archive) // 2)]
        return Policy(header.layout, layers, header.activation, header.uses_mask)
    except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise UserError(f"cannot load the policy {path}: {error}") from error


@kernel
def _apply_layer(inputs: Floats, weight: Floats, bias: Floats, is_hidden: bool, is_tanh: bool, outputs: Floats) -> None:
    """`weight` has shape (inputs, outputs). Unlike with BLAS, a row's result does not depend on the number of rows."""
    for row in range(len(inputs)):
        output = outputs[row]
        for j in range(len(bias)):
            output[j] = bias[j]
        for i in range(len(weight)):
            value = inputs[row, i]
            for j in range(len(bias)):
                output[j] += value * weight[i, j]
        for j in range(len(bias) if is_hidden else 0):
            output[j] = math.tanh(output[j]) if is_tanh else max(output[j], 0.0)
