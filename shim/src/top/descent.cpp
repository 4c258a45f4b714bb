// Top-k for a k that fits shared memory: tiers of minima, down which a block walks for each segment.
#include "job.hpp"
#include "kernels/descend.hpp"

namespace rocprim_shim::topping {
namespace {

using namespace kernels;

// A tier of this many elements is quicker to sort than to put another above.
constexpr size_t short_tier = 256;

// Up to this many segments, each has a multiprocessor to itself, and the largest block is the quickest.
constexpr size_t few_segments = 256;

template <class Code>
bool descend(Call& call, const Job& job) {
    constexpr unsigned chunk_bits = Tiers<Code>::chunk_bits;
    const size_t count = job.order.segments.count;
    if (job.k > Descend<Code>::most_kept) return false;
    Tiers<Code> tiers = job.no_tiers<Code>();
    for (unsigned bits = chunk_bits; bits == chunk_bits;) {
        const size_t len = tiers.segments.longest >> tiers.top_shift;
        // With under 2k chunks, the k-th of them would rule out little.
        while (bits > 0 && len >> bits < 2 * job.k) --bits;
        if ((tiers.top > 0 && len <= short_tier) || tiers.element_size(tiers.top) << bits < 16) break;
        ++tiers.top, tiers.top_shift += bits;
    }
    const size_t minima = count * tiers.start(tiers.top + 1);
    if (tiers.top == 0 || !job.saves_with(minima * sizeof(Code))) return false;

    tiers.minima = call.take<Code>(minima);
    const auto run = [&](auto kernel) {
        kernel = {{}, tiers, uint32_t(job.first), uint32_t(job.k), {job.best, job.key_size()}, job.indices};
        take_minima(call, tiers, tiers.top - kernel.fills_top());
        launch(call, count, kernel);
    };
    count <= few_segments ? run(Descend<Code, 1024>{}) : run(Descend<Code>{});
    return true;
}

}  // namespace

bool top_by_descent(Call& call, const Job& job) {
    bool done = false;
    with_key_code(job.key_size(), [&](auto code) { done = descend<decltype(code)>(call, job); });
    return done;
}

}  // namespace rocprim_shim::topping
