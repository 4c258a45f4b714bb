"""Compares the model's scalar and vector arithmetic with AMD's pseudocode, on edge and random operands.

usage: compare.py TRIALS [PATTERN]
TRIALS is the model's example of that name. Only the mnemonics that hold PATTERN are compared.
"""

import json
import re
import subprocess
import sys
from collections import ChainMap, Counter
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from cases import Case, cases_of, has_scalar_result
from departures import DEPARTURES, difference_of
from instructions import INSTRUCTION_SETS, pseudocode_of, reason_to_leave_out
from interpreter import Interpreter
from values import Float, low_bits

AGREES = "agree"


def run_on_model(trials: str, gpu: str, cases: list[Case]) -> list[Any]:
    """For each case the registers afterwards, or why it did not run."""
    lines = [
        json.dumps([c.text, c.wave_width, c.lane, [c.operands, c.operands, c.vcc, c.exec, c.scc]])
        for c in cases
    ]
    done = subprocess.run(
        [trials, gpu], input="\n".join(lines), stdout=subprocess.PIPE, text=True, check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def run_pseudocode(instructions: Mapping[str, str], name: str, case: Case) -> Interpreter:
    variables = case.variables()
    if name.startswith("v_div_scale"):
        # Where the pseudocode assigns no result, the term passes through.
        variables["D0"] = variables["S0"]
    interpreter = Interpreter(instructions, variables)
    interpreter.run(name)
    return interpreter


def compared_bits(name: str, interpreter: Interpreter, modelled: int) -> int:
    """Those of the result that the pseudocode wrote, but for floats that are a NaN in both."""
    untouched = low_bits(64 if name.endswith("64") else 32) if not name.startswith("v_cmp") else 0
    mask = interpreter.written.get("D0", untouched)
    expected = interpreter.variables["D0"].bits
    for position, to in interpreter.floats:
        field = low_bits(to.width)
        if all(Float(bits >> position & field, to).is_nan for bits in (expected, modelled)):
            mask &= ~(field << position)
    return mask


def judge(instructions: Mapping[str, str], name: str, case: Case, answer: Any) -> str:
    """`AGREES`, or the reason for a departure. It raises `ValueError` for any other difference."""
    if isinstance(answer, str):
        raise ValueError(f"the model lacks `{case.text}`: {answer}")
    scalars, vectors, vcc, exec_mask, scc = answer
    interpreter = run_pseudocode(instructions, name, case)
    after = interpreter.variables
    result = (scalars if has_scalar_result(name) else vectors)[0]
    mask = compared_bits(name, interpreter, result)
    exec_bits = low_bits(case.wave_width) if name.startswith("s_") else 1 << case.lane
    expected_carry = after["D1"].bits if "D1" in after else after["VCC"].bits >> case.lane
    expected = (
        after["D0"].bits & mask,
        expected_carry & 1,
        after["EXEC"].bits & exec_bits,
        after["SCC"].bits & 1,
    )
    modelled = (result & mask, vcc >> case.lane & 1, exec_mask & exec_bits, int(scc))
    if modelled == expected:
        return AGREES
    if difference := difference_of(name, case, after["D0"].bits, result):
        for departure in DEPARTURES:
            if re.search(departure.names, name) and departure.explains(difference):
                return f"{departure.names}: {departure.reason}"
    raise ValueError(
        f"`{case.text}` with D0, S0, S1 and S2 of {in_hex(case.operands)}"
        f" gives D0, VCC, EXEC and SCC of {in_hex(modelled)}, and the pseudocode {in_hex(expected)}"
    )


def in_hex(numbers: Any) -> str:
    return " ".join(map(hex, numbers))


def compare(trials: str, gpu: str, pattern: str) -> tuple[set[str], Counter[str], list[str]]:
    """The mnemonics that were compared, the number of cases with each verdict, and the faults."""
    own = pseudocode_of(INSTRUCTION_SETS[gpu])
    # CDNA's pseudocode calls some instructions that only RDNA 4 has.
    instructions = ChainMap(own, pseudocode_of("rdna4"))
    names = {name for name in own if pattern in name and not reason_to_leave_out(name)}
    verdicts: Counter[str] = Counter()
    faults = []
    for name in sorted(names):
        cases = list(cases_of(name, own[name]))
        try:
            for case, answer in zip(cases, run_on_model(trials, gpu, cases), strict=True):
                verdicts[judge(instructions, name, case, answer)] += 1
        except ValueError as fault:
            faults.append(f"{gpu}: {fault}")
    return names, verdicts, faults


def main(trials: str, pattern: str = "") -> None:
    mnemonics: set[str] = set()
    verdicts: Counter[str] = Counter()
    faults: list[str] = []
    with ProcessPoolExecutor() as pool:
        outcomes = {gpu: pool.submit(compare, trials, gpu, pattern) for gpu in INSTRUCTION_SETS}
        for gpu, outcome in outcomes.items():
            names, gpu_verdicts, gpu_faults = outcome.result()
            print(f"{gpu}: {len(names)} instructions, {gpu_verdicts.total()} cases")
            mnemonics |= names
            verdicts += gpu_verdicts
            faults += gpu_faults
    print(f"{len(mnemonics)} mnemonics in all")
    for verdict, count in verdicts.most_common():
        print(f"{count:8} {verdict}")
    if not mnemonics:
        faults.append(f"no mnemonic holds {pattern!r}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
