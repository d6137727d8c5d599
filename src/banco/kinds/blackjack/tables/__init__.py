"""What the solver and the fast dealer share: the hands, which moves are legal in each, and what each pays."""
