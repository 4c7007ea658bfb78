"""Prints a line of figures for the matches of one aim and weapon."""

import argparse
import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from match_log import Shot, read_logs

Row = dict[str, Any]

PARTS: dict[str, Callable[[Shot], bool]] = {
    "grounded": lambda shot: not shot.airborne,
    "airborne": lambda shot: shot.airborne,
    "under 250": lambda shot: shot.range < 250,
    "250 to 500": lambda shot: 250 <= shot.range < 500,
    "over 500": lambda shot: shot.range >= 500,
}

# Each is printed if the row has its key.
COLUMNS = {
    "shots": "{shots:5} shots",
    "direct": "direct {direct:5.1%}  damage {damage:5.2f} ± {damage_95:.2f}",
    "ratio": "{ratio:.2f} ± {ratio_95:.2f} x stock",
    "local_ratio": "{local_ratio:.2f} ± {local_ratio_95:.2f} x local",
    "claimed_chance": "chance {claimed_chance:.2f} claimed, {real_chance:.2f} real",
    "claimed_damage": "damage {claimed_damage:.1f} claimed, {real_damage:.1f} real",
    "call_ms_p50": "call ms p50 {call_ms_p50:.2f} p99 {call_ms_p99:.1f}",
    "turn": "degrees a frame p50/p90/p99 {turn[0]:.1f}/{turn[1]:.1f}/{turn[2]:.1f},"
    " stock {stock_turn[0]:.1f}/{stock_turn[1]:.1f}/{stock_turn[2]:.1f}",
    "errors": "errors {errors}",
}


class Estimate(NamedTuple):
    value: float
    margin: float  # Half of the 95% interval.


def mean(shots: list[Shot], measure: Callable[[Shot], float]) -> float:
    return sum(map(measure, shots)) / len(shots)


def mean_damage(shots: list[Shot]) -> Estimate:
    """Shots of one fight are alike, so the standard error is clustered by blocks of time."""
    average = mean(shots, lambda shot: shot.damage)
    residuals: dict[tuple[Path, int], float] = defaultdict(float)
    for shot in shots:
        residuals[shot.block] += shot.damage - average
    return Estimate(average, 1.96 * math.hypot(*residuals.values()) / len(shots))


def damage_ratio(damage: Estimate, others: list[Shot]) -> Estimate | None:
    """By the delta method, taking the two as independent. None if the others did no damage."""
    if not any(shot.damage for shot in others):
        return None
    base = mean_damage(others)
    ratio = damage.value / base.value
    return Estimate(ratio, math.hypot(damage.margin, ratio * base.margin) / base.value)


def quantiles(values: list[float], *shares: float) -> list[float]:
    ordered = sorted(values)
    return [ordered[int(share * (len(ordered) - 1))] for share in shares]


def claims(shots: list[Shot], splash: bool) -> Row:
    """What the HIT answers claimed, and what they did."""
    row: Row = {}
    answered = [shot for shot in shots if shot.outcome == "HIT"]
    if forecasts := [shot for shot in answered if shot.claimed_chance]:
        row["claimed_chance"] = mean(forecasts, lambda shot: shot.claimed_chance)
        row["real_chance"] = mean(
            forecasts, lambda shot: shot.damage > 0 if splash else shot.direct
        )
    if any(shot.claimed_damage for shot in answered):
        row["claimed_damage"] = mean(answered, lambda shot: shot.claimed_damage)
        row["real_damage"] = mean(answered, lambda shot: shot.damage)
    return row


def summary(shots: list[Shot], local_matches: list[Shot], splash: bool) -> Row:
    aimed = [shot for shot in shots if shot.uses_aim]
    stock = [shot for shot in shots if not shot.uses_aim]
    row: Row = {"shots": len(aimed)}
    if not aimed:
        return row
    damage = mean_damage(aimed)
    row["direct"] = mean(aimed, lambda shot: shot.direct)
    row["damage"], row["damage_95"] = damage
    row["self_damage"] = mean(aimed, lambda shot: shot.self_damage)
    if ratio := damage_ratio(damage, stock):
        row["stock_damage"] = mean_damage(stock).value
        row["ratio"], row["ratio_95"] = ratio
    if ratio := damage_ratio(damage, [shot for shot in local_matches if shot.uses_aim]):
        row["local_ratio"], row["local_ratio_95"] = ratio
    row |= claims(aimed, splash)
    outcomes = Counter(shot.outcome for shot in aimed if shot.outcome != "NONE")
    row["outcomes"] = {name: count / len(aimed) for name, count in outcomes.most_common()}
    return row


def as_json(row: Row) -> str:
    # The round trip rounds the numbers at every depth.
    return json.dumps(json.loads(json.dumps(row), parse_float=lambda text: round(float(text), 4)))


def as_text(row: Row) -> str:
    label = f"  {row['part']}" if "part" in row else row["aim"]
    columns = [text.format(**row) for key, text in COLUMNS.items() if key in row]
    outcomes = [f"{name} {share:.1%}" for name, share in row.get("outcomes", {}).items()]
    return "  ".join([f"{row['weapon']:7} {label:16}", *columns, *outcomes])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("aim")
    parser.add_argument("weapon")
    parser.add_argument("logs", nargs="+", type=Path)
    parser.add_argument("--local", nargs="*", type=Path, default=[], help="logs of the aim `local`")
    parser.add_argument("--json", action="store_true", help="print JSON lines")
    parser.add_argument("--split", action="store_true", help="add lines by footing and by range")
    args = parser.parse_args()

    log, local = read_logs(args.logs), read_logs(args.local).shots
    splash = args.weapon != "plasma" and "+direct" not in args.aim
    names = {"aim": args.aim, "weapon": args.weapon}
    render = as_json if args.json else as_text

    row = names | summary(log.shots, local, splash)
    if log.request_ms:
        row["call_ms_p50"], row["call_ms_p99"] = quantiles(log.request_ms, 0.5, 0.99)
    if log.turns and log.stock_turns:
        row["turn"] = quantiles(log.turns, 0.5, 0.9, 0.99)
        row["stock_turn"] = quantiles(log.stock_turns, 0.5, 0.9, 0.99)
    if log.errors:
        row["errors"] = dict(log.errors.most_common(3))
    print(render(row))

    if args.split:
        for part, belongs in PARTS.items():
            figures = summary([*filter(belongs, log.shots)], [*filter(belongs, local)], splash)
            print(render(names | {"part": part} | figures))


if __name__ == "__main__":
    main()
