"""The value types of config keys, each with its valid range."""

from typing import Annotated

from msgspec import Meta

Probability = Annotated[float, Meta(ge=0.0, le=1.0)]
Metres = Annotated[float, Meta(ge=-105.0, le=105.0)]
Length = Annotated[float, Meta(gt=0.0, le=200.0)]
Weight = Annotated[float, Meta(ge=-100.0, le=100.0)]
Power = Annotated[float, Meta(ge=0.0, le=100.0)]
Cycles = Annotated[int, Meta(ge=0, le=1000)]
