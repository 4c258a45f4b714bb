// Fibers and the wave scheduler. x86-64 System V only.
#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "runtime.h"

dim3 threadIdx, blockIdx, blockDim, gridDim;

// Saves the callee-saved registers and stack pointer in *save, then resumes `resume`.
extern "C" void simt_switch(void** save, void* resume);
asm(R"(.text
.p2align 4
simt_switch:
    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
    ret)");

namespace simt {
int lane;
void* dynamic_lds;

namespace {
constexpr int max_depth = 32;
constexpr size_t page = 4096, stack_bytes = 256 * 1024;
using Mask = uint64_t;  // one bit per lane

// A place in the program: the return addresses of a call stack, innermost first.
struct Site {
    uint64_t hash;
    int depth;
    uintptr_t pc[max_depth];
    bool operator==(const Site& o) const { return hash == o.hash; }
    bool operator<(const Site& o) const {  // earlier in the code, comparing outermost first
        using R = std::reverse_iterator<const uintptr_t*>;
        return std::lexicographical_compare(R(pc + depth), R(pc), R(o.pc + o.depth), R(o.pc));
    }
};

enum class State : uint8_t { Ready, AtCrossLane, AtBarrier, Done };

struct Fiber {
    void* sp;
    char* stack_top;
    dim3 index;
    State state;
    Op op;
    int peer;
    uint32_t value;
    uint64_t result;
    Site site;
};

Fiber fibers[max_threads];
Fiber *current, *current_wave;
Mask runnable;  // lanes of current_wave that have yet to run in this step
void* scheduler_sp;
const std::function<void()>* kernel;
const char* kernel_name;
// How often, in this launch, a wave's lanes were waiting at different operations, and how often only code
// order could say which goes first.
uint64_t divergent, guessed;
const bool trace = std::getenv("SIMT_TRACE");
const bool reverse = std::getenv("SIMT_REVERSE");  // run lanes and waves last to first

template <class F>
void for_lanes(Mask m, F f) {
    for (; m; m &= m - 1) f(__builtin_ctzll(m));
}
bool has(Mask m, int i) { return i >= 0 && i < wave_size && (m >> i & 1); }

// Switches to the wave's next runnable lane, or to the scheduler after the last one.
// Going straight from lane to lane keeps the CPU's return predictor right.
void switch_to_next(void** save) {
    if (!runnable) return simt_switch(save, scheduler_sp);
    lane = reverse ? 63 - __builtin_clzll(runnable) : __builtin_ctzll(runnable);
    runnable &= ~(Mask(1) << lane);
    current = &current_wave[lane], threadIdx = current->index;
    simt_switch(save, current->sp);
}

void suspend(State state) {
    current->state = state;
    switch_to_next(&current->sp);
}

void fiber_main() {
    (*kernel)();
    suspend(State::Done);
}

void start(Fiber& f, unsigned id) {
    if (!f.stack_top) {
        void* m = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (m == MAP_FAILED || mprotect(m, page, PROT_NONE)) fatal("cannot allocate a fiber stack");
        f.stack_top = static_cast<char*>(m) + stack_bytes - id % 64 * 320;  // spread over cache sets
    }
    // Six zeroed registers (a null %rbp ends stack walks), the entry point, a null return address.
    void** frame = reinterpret_cast<void**>(f.stack_top) - 8;
    std::fill_n(frame, 8, nullptr);
    frame[6] = reinterpret_cast<void*>(fiber_main);
    f.sp = frame;
    f.state = State::Ready;
    f.index = dim3(id % blockDim.x, id / blockDim.x % blockDim.y, id / blockDim.x / blockDim.y);
}

// True if running `group` now cannot be wrong: it reads from no lane that is waiting elsewhere.
bool self_contained(const Fiber* wave, Mask group, Mask waiting) {
    bool ok = true;
    for_lanes(group, [&](int i) { ok &= wave[i].op == Op::Pull && !has(waiting & ~group, wave[i].peer); });
    return ok;
}

// Chooses the lanes that execute next: the emulator's stand-in for the EXEC mask.
// Lanes waiting at the same site form a group. If there are several groups, a self-contained
// one goes first; failing that, the earliest in the code, which is a heuristic.
Mask next_group(const Fiber* wave, Mask waiting) {
    Mask earliest = 0;
    for (Mask rest = waiting; rest;) {
        const Site& site = wave[__builtin_ctzll(rest)].site;
        Mask group = 0;
        for_lanes(rest, [&](int i) { group |= Mask(wave[i].site == site) << i; });
        if (group == waiting) return group;
        if (rest == waiting) ++divergent;
        if (self_contained(wave, group, waiting)) return group;
        if (!earliest || site < wave[__builtin_ctzll(earliest)].site) earliest = group;
        rest &= ~group;
    }
    ++guessed;
    return earliest;
}

void execute(Fiber* wave, Mask active) {
    const Fiber& first = wave[__builtin_ctzll(active)];
    Mask votes = 0;
    switch (first.op) {
    case Op::Pull:  // `result` already holds the fallback
        for_lanes(active, [&](int i) {
            if (has(active, wave[i].peer)) wave[i].result = wave[wave[i].peer].value;
        });
        break;
    case Op::Push:
        for_lanes(active, [&](int i) {
            if (has(active, wave[i].peer)) wave[wave[i].peer].result = wave[i].value;
        });
        break;
    case Op::First: for_lanes(active, [&](int i) { wave[i].result = first.value; }); break;
    case Op::Ballot:
        for_lanes(active, [&](int i) { votes |= Mask(wave[i].value) << i; });
        for_lanes(active, [&](int i) { wave[i].result = votes; });
        break;
    case Op::WaveBarrier:
    case Op::Sleep: break;
    }
    for_lanes(active, [&](int i) { wave[i].state = State::Ready; });
}

// Runs a wave until each of its lanes has finished or reached the block barrier.
void run_wave(Fiber* wave, int lanes) {
    const auto lanes_in = [&](State state) {
        Mask m = 0;
        for (int i = 0; i < lanes; ++i) m |= Mask(wave[i].state == state) << i;
        return m;
    };
    current_wave = wave, runnable = lanes_in(State::Ready);
    for (int sleeps = 0; runnable;) {
        switch_to_next(&scheduler_sp);
        const Mask waiting = lanes_in(State::AtCrossLane);
        if (!waiting) return;
        const Mask group = next_group(wave, waiting);
        if (wave[__builtin_ctzll(group)].op == Op::Sleep && ++sleeps > 100000)
            fatal("a wave is polling for ever");
        execute(wave, group);
        runnable = group;
    }
}

void run_block(int threads) {
    const int waves = (threads + wave_size - 1) / wave_size;
    for (int t = 0; t < threads; ++t) start(fibers[t], t);
    for (bool live = true; live;) {
        for (int k = 0; k < waves; ++k) {
            const int base = (reverse ? waves - 1 - k : k) * wave_size;
            run_wave(fibers + base, std::min(wave_size, threads - base));
        }
        live = false;  // Finished threads do not hold up a barrier.
        for (int t = 0; t < threads; ++t)
            if (fibers[t].state == State::AtBarrier) fibers[t].state = State::Ready, live = true;
    }
}
}  // namespace

uint64_t cross_lane(Op op, uint32_t value, int peer, uint32_t fallback) {
    Fiber& f = *current;
    f.op = op, f.value = value, f.peer = peer, f.result = fallback;
    uint64_t hash = 0;
    int depth = 0;  // The walk needs -fno-omit-frame-pointer.
    for (auto* fp = static_cast<uintptr_t*>(__builtin_frame_address(0)); fp[0];
         fp = reinterpret_cast<uintptr_t*>(fp[0])) {
        if (depth == max_depth) fatal("device call stack too deep");
        f.site.pc[depth++] = fp[1];
        hash = (hash ^ fp[1]) * 0x9E3779B97F4A7C15;
    }
    f.site.depth = depth, f.site.hash = hash;
    suspend(State::AtCrossLane);
    return f.result;
}

void block_barrier() { suspend(State::AtBarrier); }

void run_grid(const char* name, const Shape& shape, const std::function<void()>& body) {
    const dim3 grid = shape.grid, block = shape.block;
    dynamic_lds = allocate_guarded(shape.lds_bytes);
    kernel = &body, kernel_name = name, gridDim = grid, blockDim = block, divergent = guessed = 0;
    for (blockIdx.z = 0; blockIdx.z < grid.z; ++blockIdx.z)
        for (blockIdx.y = 0; blockIdx.y < grid.y; ++blockIdx.y)
            for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x)
                run_block(int(block.x * block.y * block.z));
    check_canaries();
    free_guarded(dynamic_lds);
    if (trace)
        std::fprintf(stderr, "simt: grid=%u block=%u divergent=%lu guessed=%lu %s\n", grid.x, block.x,
                     divergent, guessed, name);
    kernel_name = nullptr;
}

void fatal(const char* what) {
    std::fprintf(stderr, "simt: %s (kernel: %s)\n", what, kernel_name ? kernel_name : "none");
    std::abort();
}
}  // namespace simt
