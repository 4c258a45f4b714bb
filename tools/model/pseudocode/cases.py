"""The cases on which an instruction is tried: its text, as LLVM would print it, and its operands."""

import functools
import itertools
import math
import re
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from values import FORMATS, Float, Integer, low_bits, rounded

RANDOM_CASES = 200
ALL_LANES = low_bits(64)


class Case(NamedTuple):
    text: str
    # D0, S0, S1 and S2. They are in the first four pairs of the scalar registers, and of the vector ones.
    operands: list[int]
    vcc: int
    exec: int
    scc: bool
    wave_width: int
    lane: int
    # The fields of the encoding that the pseudocode reads.
    modifiers: dict[str, int]

    def variables(self) -> dict[str, Any]:
        destination, *sources = (Integer(operand, 64) for operand in self.operands)
        return {
            "D0": destination,
            "S": sources,
            **{f"S{index}": source for index, source in enumerate(sources)},
            # A literal is passed in the register that no instruction with one uses.
            "SIMM16": sources[2],
            "SIMM32": sources[2],
            "VCC": Integer(self.vcc, 64),
            "EXEC": Integer(self.exec, 64),
            "SCC": Integer(self.scc, 1),
            "laneId": Integer(self.lane),
            **{name: Integer(value) for name, value in self.modifiers.items()},
        }

    def floats(self, type_name: str) -> list[Float]:
        """S0, S1 and S2."""
        to = FORMATS[type_name]
        return [Float(operand & low_bits(to.width), to) for operand in self.operands[1:]]


def has_scalar_result(name: str) -> bool:
    return name.startswith(("s_", "v_s_", "v_cmp"))


def operand_text(name: str, code: str) -> str:
    file = "s" if name.startswith(("s_", "v_s_")) else "v"
    sources = [index for index in range(3) if re.search(rf"\bS({index}\b|\[)", code)]
    if name.startswith("v_cmp"):
        sources = [0, 1]
    if "SIMM" in code:
        sources.insert(1 if "mk_" in name else len(sources), 2)
    results = [("s0" if has_scalar_result(name) else "v0")] if "D0" in code else []
    if re.search(r"D1\.|VCC\S* = ", code):
        results.append("vcc")
    reads_mask = re.search(r"[-+=] VCC", code)
    return ", ".join(
        [*results, *(f"{file}{2 + 2 * index}" for index in sources), *(["vcc"] if reads_mask else [])]
    )


def random_modifiers(code: str, random: Random) -> tuple[str, dict[str, int]]:
    """The text of those that the pseudocode reads, and their fields."""

    def listed(key: str, bits: int, count: int) -> str:
        return f" {key}:[{','.join(str(bits >> index & 1) for index in range(count))}]"

    byte = random.getrandbits(8)
    low, high = byte & 7, byte >> 3 & 7
    if "INST.OMOD" in code:
        return f" bitop3:{byte:#x}", {"INST.OMOD": byte >> 6, "INST.ABS": high, "INST.NEG": low}
    if "OPSEL_HI" in code:
        return listed("op_sel", low, 3) + listed("op_sel_hi", high, 3), {"OPSEL": low, "OPSEL_HI": high}
    if "OPSEL[" in code:
        return listed("op_sel", low, 2), {"OPSEL": low}
    if "NEG[" in code:
        return listed("neg_lo", low & 3, 3), {"NEG": low}
    return "", {"OPSEL": 0}


@functools.cache
def edge_values(type_name: str) -> list[int]:
    if type_name in FORMATS:
        to = FORMATS[type_name]
        least_normal, half = 1 << to.fraction_bits, rounded(0.5, to).bits
        numbers = [rounded(number, to).bits for number in [1.0, 1.5, 2.5, 2.0**15, 2.0**31, math.inf]]
        magnitudes = [0, 1, least_normal, half - 1, half, *numbers, to.infinity - 1]
        nans = [to.infinity | to.quiet_bit, to.infinity | 1]
        return [*magnitudes, *(bits | to.sign_bit for bits in magnitudes), *nans]
    width = int(type_name[1:])
    top = 1 << (width - 1)
    return [number & low_bits(width) for number in [0, 1, 2, width - 1, width, top - 1, top, top + 1, -2, -1]]


def source_type(code: str, index: int) -> str:
    found = re.search(rf"\bS{index}(?:\[\d+ : \d+\])?\.((?:bf|[bfiu])(?:8|16|24|32|64))\b(?!\[)", code)
    return found[1] if found else "u32"


def random_value(type_name: str, random: Random) -> int:
    """It fills 64 bits with values of the type, since a packed instruction reads several."""
    width = max(int(type_name.lstrip("bfiu")), 8)
    bits = 0
    for position in range(0, 64, width):
        noise, run = random.getrandbits(width), low_bits(random.randrange(width))
        choices = [noise, noise & run, noise | run, noise & ~run, random.choice(edge_values(type_name))]
        if type_name in FORMATS and random.random() < 0.3:
            limit = random.choice([1, 300])
            choices = [rounded(random.uniform(-limit, limit), FORMATS[type_name]).bits]
        bits |= random.choice(choices) << position
    return bits & ALL_LANES


def cases_of(name: str, code: str) -> Iterator[Case]:
    """Every pair of edge values of the first two sources, and then random values."""
    random = Random(name)
    types = [source_type(code, index) for index in range(3)]
    # A destination that is also a source has the type of the result.
    types.insert(0, [*re.findall(r"D0\.([bfiu]\d+)", code), types[0]][0])
    edges = [edge_values(types[1]), edge_values(types[2]) if "S1" in code else [0]]
    operands_as_text = operand_text(name, code)
    for pair in [*itertools.product(*edges), *[()] * RANDOM_CASES]:
        operands = [random_value(type_name, random) for type_name in types]
        for index, edge in enumerate(pair, start=1):
            width = int(types[index].lstrip("bfiu"))
            operands[index] = operands[index] >> width << width | edge
        modifier_text, modifiers = random_modifiers(code, random)
        yield Case(
            text=f"{name} {operands_as_text}{modifier_text}",
            operands=operands,
            vcc=random.getrandbits(64),
            exec=random_value("u64", random) if "exec" in name else ALL_LANES,
            scc=random.random() < 0.5,
            wave_width=32 if "EXEC.u32" in code else 64,
            # `VCC = 1` is about the first lane.
            lane=0 if "VCC = " in code else random.randrange(64),
            modifiers=modifiers,
        )
