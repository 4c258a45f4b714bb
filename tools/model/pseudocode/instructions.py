"""AMD's arithmetic instructions, from the tables in tinygrad's package."""

import importlib
import re

# The instruction set whose pseudocode stands for each modelled GPU: CDNA 4, RDNA 3.5 and RDNA 4.
INSTRUCTION_SETS = {"gfx950": "cdna", "gfx1100": "rdna3", "gfx1201": "rdna4"}
ARITHMETIC_ENCODINGS = re.compile(r"(SOP[12CK]|VOP[12C]|VOP3(SD|P)?)Op")

# The instructions of those encodings that are not compared, by the reason.
LEFT_OUT = {
    "they are not arithmetic": (
        "reg_|pc_b64|s_call|s_rfe|cbranch|barrier|sendmsg|waitcnt|s_version|alloc_vgpr|vskip|gpr_idx|sleep"
        "|movrel|swaprel|lane|v_swap_|accvgpr"
    ),
    "the model lacks matrix instructions": "mfma|wmma|smfmac|swmmac",
    "the model lacks floats of 8 bits or fewer, and random rounding": "[fb][pf][468]|_sr_|prng",
    "the model lacks those that serve graphics and video": (
        "cube|norm_|pk_[ui]16_f32|u8_f32|off_f32|lerp|mullit|dx9|mul_legacy|qsad|quadmask|wqm|bitreplicate"
    ),
    "the model lacks dot products that round to 16 bits": "dot2_b?f16_b?f16",
    "the pseudocode lacks the table of the bits of 2 / pi": "trig_preop",
    "on CDNA these opcodes are `v_fma_mix`": "v_mad_mix",
}


def pseudocode_of(instruction_set: str) -> dict[str, str]:
    """By mnemonic."""
    table = importlib.import_module(f"tinygrad.runtime.autogen.amd.{instruction_set}.str_pcode").PCODE
    return {
        re.sub("_e(32|64)$", "", opcode.name.lower()): re.sub(r"\bD\.", "D0.", code)
        for opcode, code in table.items()
        if ARITHMETIC_ENCODINGS.fullmatch(type(opcode).__name__)
    }


def reason_to_leave_out(name: str) -> str | None:
    return next((reason for reason, names in LEFT_OUT.items() if re.search(names, name)), None)
