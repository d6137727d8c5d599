"""The few figures that open a report."""

from dataclasses import dataclass

from banco.present.document import Cell
from banco.present.figures import fixed, money, one_in, percent, whole
from banco.results.odds import net_chances
from banco.results.report import VOLATILITY, Report


@dataclass(frozen=True)
class Headline:
    label: str
    figure: Cell
    gloss: str
    estimated: bool = False


def headlines(report: Report) -> list[Headline]:
    odds = report.odds
    if report.top_award is None:
        return _without_pays(report)
    top_chance = float(max(net_chances(odds).items())[1])
    award = report.top_award
    top = whole(int(award)) if award.denominator == 1 else money(award)
    top = Cell(f"{top.text} {report.game.outline.payouts.removesuffix('-one')} 1", top.value)
    rough = f"about 1 round in {float(f'{1 / top_chance:.2g}'):,.0f}"
    rarity = rough if odds.estimated else f"1 round in {one_in(top_chance).text}"
    edge, deviation = report.house_edge or 0, report.standard_deviation or 0
    index = fixed(report.volatility_index or 0, 4)
    return [
        Headline("house edge", percent(edge), "the player has the edge" if edge < 0 else "of the initial stake"),
        Headline("return to player", percent(report.rtp or 0), "in the long run"),
        Headline("hit frequency", percent(report.hit_frequency or 0), "rounds won or pushed", odds.estimated),
        Headline("top award", top, rarity),
        Headline("standard deviation", fixed(deviation, 4), "stakes a round", odds.estimated),
        Headline("volatility index", index, f"{VOLATILITY} deviations", odds.estimated),
    ]


def _without_pays(report: Report) -> list[Headline]:
    game, odds = report.game, report.odds
    rarest = min((outcome for outcome in odds.outcomes if outcome.count), key=lambda outcome: outcome.probability)
    return [
        Headline("possible hands", whole(odds.total or 0), f"{game.outline.cards} from a deck of {game.deck.size:,}"),
        Headline("outcomes", whole(len(odds.outcomes)), "with no pays, so no money figures"),
        Headline("rarest outcome", Cell(f"1 in {one_in(rarest.probability).text}"), rarest.name),
    ]
