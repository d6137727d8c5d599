"""Results in money. banco computes in stakes, and a game's `play.bet` says what a stake of 1 is worth."""

from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from banco.results.odds import Odds, Outcome
from banco.results.risk import Capital, Risk
from banco.results.simulation import Hits, MatchSimulation, Simulation

Paid = TypeVar("Paid", Outcome, Hits)


def priced_odds(odds: Odds) -> Odds:
    bet = odds.game.play.bet
    if bet == 1:
        return odds
    return replace(odds, outcomes=_nets(odds.outcomes, bet), nets=odds.nets and _nets(odds.nets, bet), bet=bet)


def priced_risk(risk: Risk) -> Risk:
    bet = risk.game.play.bet
    if bet == 1:
        return risk
    capital = tuple(_capital(each, bet) for each in risk.capital)
    bankroll = None if risk.bankroll is None else risk.bankroll * bet
    return replace(risk, terms=risk.terms.priced(bet), capital=capital, bankroll=bankroll, bet=bet)


def priced_simulation(result: Simulation | MatchSimulation) -> Simulation | MatchSimulation:
    bet = result.game.play.bet
    if bet == 1:
        return result
    if isinstance(result, Simulation):
        return replace(result, outcomes=_nets(result.outcomes, bet), bet=bet)
    return replace(result, terms=result.terms.priced(bet), risk=result.risk and priced_risk(result.risk), bet=bet)


def _nets(outcomes: tuple[Paid, ...], bet: Fraction) -> tuple[Paid, ...]:
    return tuple(each if each.net is None else replace(each, net=each.net * bet) for each in outcomes)


def _capital(at: Capital, bet: Fraction) -> Capital:
    return replace(at, q05=at.q05 * bet, q25=at.q25 * bet, q50=at.q50 * bet, q75=at.q75 * bet, q95=at.q95 * bet)
