"""Runs the pseudocode of one instruction, for one lane."""

import functools
import math
import re
from collections.abc import Mapping
from typing import Any

import functions
from lark import Lark, Token, Tree
from values import F64, FORMATS, Float, Format, Integer, Number, low_bits, rounded, view

PARSER = Lark.open("grammar.lark", rel_to=__file__, start="block", parser="lalr")
TOWARDS_ZERO = Integer(3)
CONSTANTS: dict[str, Number] = {
    "INF": rounded(math.inf, F64),
    "NAN": rounded(math.nan, F64),
    "PI": rounded(math.pi, F64),
    # HIP's kernels run in IEEE mode, and round to the nearest.
    "WAVE_MODE.IEEE": Integer(1),
    "ROUND_MODE": Integer(0),
    "ROUND_NEAREST_EVEN": Integer(0),
    "ROUND_TOWARD_ZERO": TOWARDS_ZERO,
    "OVERFLOW_F32": rounded(math.inf, FORMATS["f32"]),
    "OVERFLOW_F64": rounded(math.inf, F64),
    "UNDERFLOW_F32": rounded(0.0, FORMATS["f32"]),
    "UNDERFLOW_F64": rounded(0.0, F64),
}
Node = Tree[Token]


@functools.cache
def parse(code: str) -> Node:
    return PARSER.parse(code)


@functools.cache
def literal(text: str) -> Number:
    """Such as `7U`, `16'0.5` or `0xffLL`."""
    size, _, digits = text.rpartition("'")
    if "." in digits:
        width = int(size or (32 if digits.endswith("F") else 64))
        return rounded(float(digits.rstrip("F")), FORMATS[f"f{width}"])
    return Integer(int(digits.rstrip("UL"), 0), int(size or (64 if digits.endswith("LL") else 32)))


class Break(Exception):
    pass


class Return(Exception):
    pass


class Interpreter:
    """A method has the name of each rule of the grammar, and takes that rule's children."""

    def __init__(self, instructions: Mapping[str, str], variables: Mapping[str, Any]) -> None:
        self.instructions = instructions
        self.variables: dict[str, Any] = {**CONSTANTS, **variables}
        # For each variable, a mask of the bits that have been assigned.
        self.written: dict[str, int] = {}
        # The position and the format of each float that has been put in a word.
        self.floats: set[tuple[int, Format]] = set()

    def run(self, name: str) -> None:
        self.value(parse(self.instructions[name]))

    def value(self, node: Node) -> Any:
        return getattr(self, node.data)(*node.children)

    def number_in(self, node: Node) -> int:
        return int(self.value(node).number)

    # ---- Statements.

    def block(self, *statements: Node) -> Any:
        return [self.value(statement) for statement in statements][-1]

    def branch(self, *parts: Node) -> None:
        for condition, block in zip(parts[::2], parts[1::2], strict=False):
            if self.number_in(condition):
                self.value(block)
                return
        if len(parts) % 2 == 1:
            self.value(parts[-1])

    def loop(self, name: Token, first: Node, last: Node, block: Node) -> None:
        for index in range(self.number_in(first), self.number_in(last) + 1):
            self.variables[name] = Integer(index)
            try:
                self.value(block)
            except Break:
                return

    def leave(self) -> None:
        raise Break

    def give(self, result: Node) -> None:
        raise Return(self.value(result))

    def declare(self, name: Token, _type: Token, count: Token | None) -> None:
        if count is not None:
            self.variables.setdefault(name, [None] * int(count))

    def update(self, target: Node, symbol: Token, operand: Node) -> None:
        self.store(target, functions.binary(symbol[0], self.value(target), self.value(operand)))

    def assign(self, target: Node, source: Node) -> Any:
        value = self.value(source)
        self.store(target, value)
        return value

    def store(self, target: Any, value: Any) -> None:
        if target.data == "variable":
            name = target.children[0]
            self.variables[name] = value
            self.written[name] = low_bits(getattr(value, "width", 0))
        elif target.data == "element" and isinstance(array := self.array_in(target.children[0]), list):
            array[self.number_in(target.children[1])] = value
        elif target.data == "concatenation":
            bits = value.number
            for part in reversed(target.children):
                self.store(part, Integer(bits))
                bits >>= self.place(part)[2]
        else:
            self.store_bits(target, value)

    def array_in(self, node: Any) -> Any:
        return self.variables.get(node.children[0]) if node.data == "variable" else None

    def store_bits(self, target: Any, value: Number) -> None:
        name, position, width = self.place(target)
        if target.data == "view":
            value = view(value, target.children[1][1:])
        if isinstance(value, Float):
            self.floats.add((position, value.format))
        bits = value.bits if isinstance(value, Float) else value.number
        mask = low_bits(width) << position
        old = self.variables.get(name, Integer(0, 0))
        new = old.bits & ~mask | bits << position & mask
        self.variables[name] = Integer(new, max(old.width, position + width))
        self.written[name] = self.written.get(name, 0) | mask

    def place(self, target: Any) -> tuple[str, int, int]:
        """The variable that holds the target, and the target's position and width in it."""
        if target.data == "variable":
            return target.children[0], 0, 0
        whole, *selectors = target.children
        name, position, _ = self.place(whole)
        if target.data == "view":
            return name, position, int(selectors[0].lstrip(".bfiu"))
        high, low = self.number_in(selectors[0]), self.number_in(selectors[-1])
        return name, position + low, high - low + 1

    # ---- Expressions.

    def number(self, text: Token) -> Number:
        return literal(text)

    def variable(self, name: Token) -> Any:
        return self.variables[name]

    def view(self, whole: Node, type_name: Token) -> Number:
        return view(self.value(whole), type_name[1:])

    def cast(self, type_name: Token, operand: Node) -> Number:
        width, kind = type_name.lower().split("'")
        return view(self.value(operand), kind + width)

    def element(self, whole: Node, index: Node) -> Any:
        value, position = self.value(whole), self.number_in(index)
        return value[position] if isinstance(value, list) else Integer(value.number >> position & 1, 1)

    def field(self, whole: Any, first: Node, last: Node) -> Integer:
        high, low = self.number_in(first), self.number_in(last)
        # `S0.u32[63 : 32]` means the bits of S0, though they lie past the view.
        value = self.value(whole.children[0] if whole.data == "view" else whole)
        width = abs(high - low) + 1
        bits = value.number >> min(high, low) & low_bits(width)
        return Integer(bits if high >= low else int(f"{bits:0{width}b}"[::-1], 2), width)

    def concatenation(self, *parts: Node) -> Integer:
        whole = Integer(0, 0)
        for part in map(self.value, reversed(parts)):
            if isinstance(part, Float):
                self.floats.add((whole.width, part.format))
            whole = Integer(part.bits << whole.width | whole.number, whole.width + part.width)
        return whole

    def choice(self, condition: Node, if_true: Node, if_false: Node) -> Any:
        return self.value(if_true if self.number_in(condition) else if_false)

    def either(self, left: Node, right: Node) -> Integer:
        return functions.truth(bool(self.number_in(left) or self.number_in(right)))

    def both(self, left: Node, right: Node) -> Integer:
        return functions.truth(bool(self.number_in(left) and self.number_in(right)))

    def prefix(self, symbol: Token, operand: Node) -> Number:
        return functions.prefix(symbol, self.value(operand))

    def binary(self, left: Node, symbol: Token, right: Any) -> Number:
        a = self.value(left)
        if symbol == "==" and right.data == "view" and right.children[0].children == ["DENORM"]:
            return functions.truth(a.is_denormal)
        b = self.value(right)
        # `== +0.0` and `== -0.0` tell the zeros apart.
        if symbol == "==" and right.data == "prefix" and isinstance(b, Float):
            return functions.truth(a.converted(F64) == b.converted(F64))
        return functions.binary(symbol, a, b)

    def function(self, *parts: Any) -> Any:
        *parameters, block = parts

        def call(*arguments: Number) -> Any:
            inner = Interpreter(self.instructions, dict(zip(parameters, arguments, strict=True)))
            try:
                return inner.value(block)
            except Return as result:
                return result.args[0]

        return call

    def call(self, name: Token, *operands: Node) -> Any:
        arguments = [self.value(operand) for operand in operands]
        if name in self.instructions:
            return self.call_instruction(name, arguments)
        if conversion := functions.CONVERSION.fullmatch(name):
            return functions.convert(
                arguments[0], conversion[1], self.variables["ROUND_MODE"] == TOWARDS_ZERO
            )
        return (self.variables.get(name) or functions.FUNCTIONS[name])(*arguments)

    def call_instruction(self, name: str, arguments: list[Number]) -> Number:
        sources = {f"S{index}": Integer(source.bits, 64) for index, source in enumerate(arguments)}
        inner = Interpreter(self.instructions, sources)
        inner.run(name)
        return view(inner.variables["D0"], re.findall(r"D0\.(\w+)", self.instructions[name])[0])
