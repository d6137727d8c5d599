"""How a match ends, from the chances of a round's nets. `analysis` is the way in."""
