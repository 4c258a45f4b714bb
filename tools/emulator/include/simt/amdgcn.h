// The AMDGPU compiler's predefined macros and builtins, as ordinary C++.
#pragma once
#include "simt.h"

#define __HIP__ 1
#define __HIP_DEVICE_COMPILE__ 1
#define __AMDGCN__ 1
#define __AMDGCN_WAVEFRONT_SIZE SIMT_WAVE
#define __amdgcn_processor__ SIMT_ARCH
#if SIMT_WAVE == 64
#define __gfx90a__ 1
#define __GFX9__ 1
#else
#define __gfx1030__ 1
#define __GFX10__ 1
#endif

namespace simt {
constexpr uint32_t undefined = 0xDEADBEEF;  // stands for a register the hardware leaves unwritten

inline int pull(int value, int from, uint32_t fallback = 0) {
    return int(cross_lane(Op::Pull, value, from, fallback));
}

// The lane that lane `i` reads under DPP control word `ctrl`, or -1.
inline int dpp_source(int i, int ctrl) {
    const int row = i & ~15, col = i & 15, n = ctrl & 15;
    if (ctrl < 0x100) return (i & ~3) | ((ctrl >> 2 * (i & 3)) & 3);  // quad_perm
    switch (ctrl & ~15) {
    case 0x100: return col + n < 16 ? i + n : -1;  // row_shl
    case 0x110: return col >= n ? i - n : -1;      // row_shr
    case 0x120: return row | ((col - n) & 15);     // row_ror
    }
    if (ctrl == 0x140) return i ^ 15;          // row_mirror
    if (ctrl == 0x141) return i ^ 7;           // row_half_mirror
    if (wave_size == 64) switch (ctrl) {       // gone since gfx10
        case 0x134: return (i + 1) & 63;       // wave_rol:1
        case 0x142: return row - 1;            // row_bcast:15
        case 0x143: return i >= 32 ? 31 : -1;  // row_bcast:31
        }
    fatal("DPP control word not emulated for this architecture");
}
}  // namespace simt

inline int __builtin_amdgcn_mov_dpp(int v, int ctrl, int row_mask, int bank_mask, bool bound_ctrl) {
    const int i = simt::lane;
    // Under this control word, every lane reads itself. Such lanes must not wait, or the rest of their wave
    // could run ahead of them into a scan of the whole wave.
    constexpr int identity = 0xE4;
    const int r =
        ctrl == identity ? v : simt::pull(v, simt::dpp_source(i, ctrl), bound_ctrl ? 0 : simt::undefined);
    return (row_mask >> (i / 16) & 1) && (bank_mask >> (i / 4 % 4) & 1) ? r : simt::undefined;
}
inline int __builtin_amdgcn_ds_swizzle(int v, int pattern) {
    if (pattern & 0x8000) simt::fatal("only the bit-mask mode of ds_swizzle is emulated");
    const int i = simt::lane;
    return simt::pull(v, (i & 32) | ((((i & pattern) | pattern >> 5) ^ pattern >> 10) & 31));
}
inline int __builtin_amdgcn_ds_bpermute(int byte, int v) {
    return simt::pull(v, (byte >> 2) & (simt::wave_size - 1));
}
inline int __builtin_amdgcn_ds_permute(int byte, int v) {
    return int(simt::cross_lane(simt::Op::Push, v, (byte >> 2) & (simt::wave_size - 1)));
}
inline int __builtin_amdgcn_readlane(int v, int from) { return simt::pull(v, from, simt::undefined); }
inline int __builtin_amdgcn_readfirstlane(int v) { return int(simt::cross_lane(simt::Op::First, v)); }
inline unsigned __builtin_amdgcn_mbcnt_lo(unsigned mask, unsigned add) {
    return add + __builtin_popcount(mask & uint32_t((1ull << simt::lane) - 1));
}
inline unsigned __builtin_amdgcn_mbcnt_hi(unsigned mask, unsigned add) {
    return add + __builtin_popcount(mask & uint32_t(((1ull << simt::lane) - 1) >> 32));
}
inline unsigned __builtin_amdgcn_wavefrontsize() { return simt::wave_size; }
inline void __builtin_amdgcn_wave_barrier() { simt::cross_lane(simt::Op::WaveBarrier); }
extern "C" inline void __builtin_amdgcn_s_sleep(int) { simt::cross_lane(simt::Op::Sleep); }
// One host thread runs everything, so memory is sequentially consistent.
inline void __builtin_amdgcn_fence(int, const char*) {}
inline void __builtin_amdgcn_s_waitcnt(int) {}
