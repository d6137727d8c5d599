"""No kind itself: what the kinds share that rate one hand of a fixed size by its rows."""
