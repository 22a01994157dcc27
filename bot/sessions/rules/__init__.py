"""Each game as a pure state machine: `game.after(event, now)` is the next game, or a refusal."""
