"""The values of AMD's pseudocode: integers and floats that know their width."""

import math
import struct
from fractions import Fraction
from typing import NamedTuple


def low_bits(width: int) -> int:
    return (1 << width) - 1


class Integer(NamedTuple):
    """Arithmetic on it is exact. A cast, a view or an assignment cuts it to a width."""

    number: int
    width: int = 32

    @property
    def bits(self) -> int:
        return self.number & low_bits(self.width)


def integer(bits: int, width: int, is_signed: bool = False) -> Integer:
    bits &= low_bits(width)
    is_negative = is_signed and bits >> (width - 1)
    return Integer(bits - (1 << width) if is_negative else bits, width)


class Format(NamedTuple):
    width: int
    fraction_bits: int

    @property
    def top_exponent(self) -> int:
        return low_bits(self.width - 1 - self.fraction_bits)

    @property
    def bias(self) -> int:
        return self.top_exponent // 2

    @property
    def infinity(self) -> int:
        return self.top_exponent << self.fraction_bits

    @property
    def quiet_bit(self) -> int:
        return 1 << (self.fraction_bits - 1)

    @property
    def sign_bit(self) -> int:
        return 1 << (self.width - 1)


FORMATS = {"f16": Format(16, 10), "bf16": Format(16, 7), "f32": Format(32, 23), "f64": Format(64, 52)}
F64 = FORMATS["f64"]


class Float(NamedTuple):
    bits: int
    format: Format

    @property
    def width(self) -> int:
        return self.format.width

    @property
    def is_negative(self) -> bool:
        return self.bits >= self.format.sign_bit

    @property
    def exponent(self) -> int:
        """The biased field."""
        return self.bits >> self.format.fraction_bits & self.format.top_exponent

    @property
    def fraction(self) -> int:
        return self.bits & low_bits(self.format.fraction_bits)

    @property
    def is_nan(self) -> bool:
        return self.exponent == self.format.top_exponent and self.fraction != 0

    @property
    def is_denormal(self) -> bool:
        return self.exponent == 0 and self.fraction != 0

    @property
    def number(self) -> float:
        if self.exponent == self.format.top_exponent:
            magnitude = math.nan if self.fraction else math.inf
        else:
            significand = self.fraction | (self.exponent != 0) << self.format.fraction_bits
            scale = max(self.exponent, 1) - self.format.bias - self.format.fraction_bits
            magnitude = math.ldexp(significand, scale)
        return -magnitude if self.is_negative else magnitude

    def converted(self, to: Format, towards_zero: bool = False) -> "Float":
        """A NaN that widens stays as it is, signalling or quiet."""
        if not self.is_nan or to.fraction_bits < self.format.fraction_bits:
            return rounded(self.number, to, towards_zero)
        fraction = self.fraction << (to.fraction_bits - self.format.fraction_bits)
        return Float(self.is_negative * to.sign_bit | to.infinity | fraction, to)


Number = Integer | Float


def rounded(exact: float | Fraction, to: Format, towards_zero: bool = False) -> Float:
    """To the nearest float, and from a tie to the even one."""
    if isinstance(exact, Fraction):
        sign = (exact < 0) * to.sign_bit
    elif to == F64:
        return Float(int.from_bytes(struct.pack("<d", exact), "little"), to)
    else:
        sign = (math.copysign(1, exact) < 0) * to.sign_bit
        if not math.isfinite(exact):
            return Float(sign | to.infinity | math.isnan(exact) * to.quiet_bit, to)
    magnitude = abs(Fraction(exact))
    if magnitude == 0:
        return Float(sign, to)
    # Every denominator here is a power of two.
    power = max(magnitude.numerator.bit_length() - magnitude.denominator.bit_length(), 1 - to.bias)
    steps = magnitude / Fraction(2) ** (power - to.fraction_bits)
    bits = ((power + to.bias - 1) << to.fraction_bits) + (int(steps) if towards_zero else round(steps))
    return Float(sign | min(bits, to.infinity - towards_zero), to)


def view(value: Number, type_name: str) -> Number:
    """Such as `value.i16`. A float that is viewed as another is converted, and all else keeps its bits."""
    if type_name not in FORMATS:
        bits = value.bits if isinstance(value, Float) else value.number
        return integer(bits, int(type_name[1:]), is_signed=type_name[0] == "i")
    to = FORMATS[type_name]
    if isinstance(value, Float):
        return value.converted(to)
    return Float(value.number & low_bits(to.width), to)
