"""Flies leadshot's shots in two ballistics libraries. Usage: compare.py ADDRESS"""

import math
import sys

import drag_curves
import spin
from shots import Case, Json, solve

# Metres, at any range.
MAX_MISS = 0.001


def miss(address: str, case: Case, projectile: Json) -> float:
    return math.dist(case.fly(solve(address, case, projectile)), case.target)


def main(address: str) -> int:
    cases = drag_curves.CASES + spin.CASES
    failed = 0
    print("| Shot | Flown in | Range (m) | Miss (mm) | Without the curve or spin (mm) |")
    print("| --- | --- | ---: | ---: | ---: |")
    for case in cases:
        plain = {field: value for field, value in case.projectile.items() if field != case.field}
        told, untold = miss(address, case, case.projectile), miss(address, case, plain)
        # A shot that hits without the field under test shows nothing.
        passed = told <= MAX_MISS < untold
        failed += not passed
        print(
            f"| {case.name}{'' if passed else ' FAILED'} | {case.peer} "
            f"| {math.hypot(*case.target):.0f} | {told * 1000:.3f} | {untold * 1000:.0f} |"
        )
    print(f"\nballistics: {len(cases) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
