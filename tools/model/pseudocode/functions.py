"""The operators of AMD's pseudocode, and the functions that it uses without defining them."""

import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy
from values import FORMATS, Float, Integer, Number, integer, rounded, view

numpy.seterr(all="ignore")

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<>": lambda a, b: a < b or a > b,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}


def truth(holds: bool) -> Integer:
    return Integer(int(holds), 1)


def binary(symbol: str, a: Number, b: Number) -> Number:
    if symbol in COMPARISONS:
        return truth(COMPARISONS[symbol](a.number, b.number))
    if isinstance(a, Integer):
        return Integer(ARITHMETIC[symbol](a.number, b.number), max(a.width, b.width))
    # A double has more than twice the bits of the shorter floats, so rounding to a double first does no harm.
    return rounded(float(ARITHMETIC[symbol](numpy.float64(a.number), b.number)), a.format)


def prefix(symbol: str, a: Number) -> Number:
    if symbol == "+":
        return a
    if isinstance(a, Float):
        return Float(a.bits ^ a.format.sign_bit, a.format)
    return {"-": Integer(-a.number, a.width), "~": Integer(~a.number, a.width), "!": truth(not a.number)}[
        symbol
    ]


def fma(a: Float, b: Float, c: Float) -> Float:
    if not (math.isfinite(a.number) and math.isfinite(b.number)) or 0 in (a.number, b.number):
        return rounded(a.number * b.number + c.number, a.format)
    if not math.isfinite(c.number):
        return c
    return rounded(Fraction(a.number) * Fraction(b.number) + Fraction(c.number), a.format)


def of_doubles(function: Callable[..., Any]) -> Callable[..., Float]:
    return lambda first, *rest: rounded(
        float(function(first.number, *(a.number for a in rest))), first.format
    )


FUNCTIONS: dict[str, Callable[..., Number]] = {
    "abs": lambda a: Float(a.bits & ~a.format.sign_bit, a.format),
    "cos": of_doubles(numpy.cos),
    "cvtToQuietNAN": lambda a: Float(a.bits | a.format.quiet_bit, a.format),
    "exponent": lambda a: Integer(a.exponent),
    "floor": of_doubles(numpy.floor),
    "fma": fma,
    "fract": of_doubles(lambda a: a - numpy.floor(a)),
    "isEven": lambda a: truth(math.isfinite(a.number) and a.number % 2 == 0),
    "isNAN": lambda a: truth(a.is_nan),
    "isQuietNAN": lambda a: truth(a.is_nan and a.bits & a.format.quiet_bit != 0),
    "isSignalNAN": lambda a: truth(a.is_nan and a.bits & a.format.quiet_bit == 0),
    "ldexp": of_doubles(numpy.ldexp),
    "log2": of_doubles(numpy.log2),
    "mantissa": of_doubles(lambda a: math.frexp(a)[0]),
    "pow": of_doubles(numpy.power),
    "sign": lambda a: truth(a.is_negative),
    "signext": lambda a: Integer(a.number, 64),
    "signext_from_bit": lambda a, width: integer(a.number, width.number, is_signed=width.number > 0),
    "sin": of_doubles(numpy.sin),
    "sqrt": of_doubles(numpy.sqrt),
    "trunc": of_doubles(numpy.trunc),
}
CONVERSION = re.compile(r"\w+_to_(\w+)")


def convert(value: Number, to: str, towards_zero: bool) -> Number:
    """A function such as `f32_to_i32`. Into an integer it truncates and saturates, and makes 0 of a NaN."""
    if to in FORMATS:
        return rounded(float(value.number), FORMATS[to], towards_zero)
    width = int(to[1:])
    least = -(1 << (width - 1)) if to[0] == "i" else 0
    number = 0 if math.isnan(value.number) else min(max(value.number, least), least + (1 << width) - 1)
    return view(Integer(int(number)), to)
