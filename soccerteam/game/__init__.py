"""The game model: pitch, parameters, player types, play modes, physics and the offside rule."""
