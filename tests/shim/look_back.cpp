// A look-back must slide past any number of groups that have only their totals, and fold those from the left.
// A simulated GPU runs too few blocks at once to come to that by itself, so the test writes the states.
#include "device/block/look_back.hpp"

#include <cstdio>
#include <vector>

#include "host/launch.hpp"

using namespace rocprim_shim;

namespace {

// It is not associative, so any other order of the fold gives another result.
struct Hash {
    SHIM_FN uint32_t operator()(uint32_t earlier, uint32_t later) const { return earlier * 31 + later; }
};

struct LookBackFromGroup {
    static constexpr LaunchShape shape = {64};
    LookBack<uint32_t> look_back;
    uint32_t group;
    uint32_t* prefix;

    __device__ void operator()() const {
        if (warp() != 0) return;
        const uint32_t tile = group * tuning::look_back_group_tiles;
        const uint32_t found = look_back.earlier_tiles(tile, 0, 0, Hash{}).before_group;
        if (lane() == 0) *prefix = found;
    }
};

// The groups up to `last_prefix` have published a prefix, and the later ones a total.
bool finds_prefix(uint32_t groups, uint32_t last_prefix) {
    std::vector<AtomicU64> words(
        look_back_words((groups + 1) * tuning::look_back_group_tiles, sizeof(uint32_t)));
    uint32_t expected = 0;
    for (uint32_t group = 0; group < groups; ++group) {
        const uint32_t value = 1000 + group * group;
        const AtomicU64 status = group <= last_prefix ? 2 : 1;
        words[(group + 1) * look_back_group_states] = status << 32 | value;
        expected = group <= last_prefix ? value : Hash{}(expected, value);
    }
    const size_t bytes = words.size() * sizeof(AtomicU64);
    AtomicU64* memory = nullptr;
    check(hipMalloc(reinterpret_cast<void**>(&memory), bytes));
    check(hipMemcpyAsync(memory, words.data(), bytes, hipMemcpyHostToDevice, nullptr));
    // The result takes the place of the ticket, which this kernel does not use.
    auto* const prefix = reinterpret_cast<uint32_t*>(memory);
    Call call = Call::without_scratch({});
    launch(call, 1, LookBackFromGroup{{memory}, groups, prefix});
    uint32_t found = 0;
    call.download(&found, prefix, sizeof found);
    check(hipFree(memory));
    return found == expected;
}

}  // namespace

int main() {
    constexpr uint32_t window = tuning::look_back_window;
    for (const uint32_t totals : {0u, 1u, window - 1, window, window + 1, 2 * window, 3 * window + 5}) {
        for (const uint32_t last_prefix : {0u, 1u, window + 3}) {
            if (finds_prefix(last_prefix + 1 + totals, last_prefix)) continue;
            std::printf("wrong with %u totals after group %u\n", totals, last_prefix);
            return 1;
        }
    }
    std::printf("the look-back found every prefix\n");
}
