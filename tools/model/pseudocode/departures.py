"""Where the model differs from AMD's pseudocode on purpose, and why."""

import math
from collections.abc import Callable
from typing import NamedTuple

from cases import Case
from values import FORMATS, Float, rounded


class Difference(NamedTuple):
    """A case in which the two differ. The floats have the type that ends the mnemonic."""

    case: Case
    sources: list[Float]
    expected: Float
    modelled: Float


class Departure(NamedTuple):
    # A pattern for the mnemonics.
    names: str
    reason: str
    explains: Callable[[Difference], bool]


def is_flushed(d: Difference) -> bool:
    return d.sources[0].is_denormal or (d.expected.is_denormal and d.modelled.number == 0)


def is_within_angles_rounding(d: Difference) -> bool:
    angle = abs(d.sources[0].number) * math.tau
    step = 2.0**-d.expected.format.fraction_bits
    return d.expected.is_nan or abs(d.expected.number - d.modelled.number) <= step * (angle + 1)


def is_nearest_even(d: Difference) -> bool:
    source = d.sources[0]
    return d.modelled == rounded(math.copysign(round(source.number), source.number), source.format)


def has_abnormal_power(d: Difference) -> bool:
    to = d.expected.format
    width = min(to.width, 32)
    exponent = (d.case.operands[2] + (1 << (width - 1))) % (1 << width) - (1 << (width - 1))
    return not -to.bias - to.fraction_bits < exponent <= to.bias


def has_zero_term(d: Difference) -> bool:
    return 0 in (d.sources[1].number, d.sources[2].number)


def is_near_the_ends_of_division(d: Difference) -> bool:
    _, denominator, numerator = d.sources
    to = denominator.format
    has_tiny_reciprocal = abs(denominator.number) > 2.0 ** (to.bias - 1)
    gap = numerator.exponent - denominator.exponent
    return has_tiny_reciprocal or gap <= 1 - to.bias


DEPARTURES = [
    Departure(
        "(rcp|rcp_iflag|rsq|sqrt|exp|log)_f32",
        "AMD's text says that these flush denormals, and its pseudocode leaves that out",
        is_flushed,
    ),
    Departure(
        "rsq_f(16|32)",
        "the pseudocode rounds twice, and the model once",
        lambda d: abs(d.expected.bits - d.modelled.bits) == 1,
    ),
    Departure("(sin|cos)_f", "the pseudocode rounds the angle in radians", is_within_angles_rounding),
    Departure(
        "rndne",
        "the pseudocode adds a half, which rounds, and loses the sign of a zero",
        is_nearest_even,
    ),
    Departure(
        "fract",
        "AMD's text says that the result stays below 1",
        lambda d: d.expected.number == 1 and d.modelled.bits == d.expected.bits - 1,
    ),
    Departure(
        "frexp_exp",
        "AMD's text says that it is C's `frexp`, and its pseudocode forgets zeros and denormals",
        lambda d: d.sources[0].exponent == 0,
    ),
    Departure("ldexp", "the pseudocode's power of two overflows or vanishes by itself", has_abnormal_power),
    Departure("div_scale", "a card sets VCC for a zero term", has_zero_term),
    Departure("div_scale", "see `scale` in `divide.rs`", is_near_the_ends_of_division),
    Departure("div_fmas", "see `unscaled_fma` in `divide.rs`", lambda d: d.case.vcc >> d.case.lane & 1 == 1),
    Departure(
        "div_fixup_f(32|64)",
        "see `fix_up` in `divide.rs`",
        lambda d: d.sources[0].is_nan and math.isinf(d.modelled.number),
    ),
]


def difference_of(name: str, case: Case, expected: int, modelled: int) -> Difference | None:
    """None unless the mnemonic ends in a float type."""
    type_name = name.rpartition("_")[2]
    if type_name not in FORMATS:
        return None
    to = FORMATS[type_name]
    mask = (1 << to.width) - 1
    return Difference(case, case.floats(type_name), Float(expected & mask, to), Float(modelled & mask, to))
