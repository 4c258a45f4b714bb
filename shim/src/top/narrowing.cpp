// Top-k for a large k that is still a small share of the keys. The top k of one tier of minima say which
// chunks hold the results, and those chunks, in their order, are the keys of a shorter top-k.
#include "job.hpp"
#include "kernels/columns.hpp"

namespace rocprim_shim::topping {
namespace {

using namespace kernels;

// The chunks must leave out at least half of the keys.
constexpr size_t least_keys_for_each_result = 64;

template <class Code>
struct Candidates {
    static constexpr unsigned bits = Tiers<Code>::chunk_bits, chunk_len = 1 << bits;
    Tiers<Code> tiers;
    size_t k;
    // For each segment, k chunks in rising order.
    const uint32_t* chunks;

    // The index in its segment of a candidate. Only the last ones can be past the end.
    __device__ size_t index(size_t segment, size_t candidate) const {
        const uint32_t* own = chunks + segment * k;
        const size_t before = tiers.view(segment, 0).begin;
        if (own[0] == 0) candidate += before;
        return candidate >> bits < k
                   ? (size_t(own[candidate >> bits]) << bits) + candidate % chunk_len - before
                   : SIZE_MAX;
    }
};

template <class Code>
struct LoadCandidate {
    Candidates<Code> all;
    __device__ uint64_t operator()(size_t i) const {
        const Segments& segments = all.tiers.segments;
        const size_t segment = i / (all.k << all.bits), index = all.index(segment, i % (all.k << all.bits));
        const size_t begin = segments.begin(segment);
        return index < segments.end(segment) - begin
                   ? LoadLow{all.tiers.keys, all.tiers.key_size}(begin + index)
                   : all.tiers.ranks.last_key();
    }
};

template <class Code>
struct LoadIndex {
    Candidates<Code> all;
    const uint32_t* winners;
    size_t in_segment;
    __device__ uint64_t operator()(size_t i) const { return all.index(i / in_segment, winners[i]); }
};

// An ascending sort of `count` rows of unsigned words.
sorting::Job rows_of(Type type, size_t count, size_t len) {
    const auto bits = unsigned(8 * format_of(type).size);
    return {type,        ROCPRIM_SHIM_METHOD_AUTO,        false,   {0, bits},
            count * len, Segments::rows(count, len, len), nullptr, {},
            {}};
}

template <class Code>
bool narrow(Call& call, const Job& job) {
    constexpr Type code_type = sizeof(Code) == 8 ? ROCPRIM_SHIM_U64 : ROCPRIM_SHIM_U32;
    Tiers<Code> tiers = job.no_tiers<Code>();
    tiers.top = 1, tiers.top_shift = tiers.chunk_bits;
    const size_t count = tiers.segments.count, k = job.k, room = tiers.room(1),
                 row_len = k << tiers.chunk_bits;
    if (!is_built(ROCPRIM_SHIM_U32) || !is_built(code_type) ||
        !job.saves_with(count * (room * sizeof(Code) + row_len * (job.key_size() + 4))))
        return false;

    uint32_t* chunks = call.take<uint32_t>(count * k);
    {
        const Call::Scope scope(call);
        tiers.minima = call.take<Code>(count * room);
        call.set(tiers.minima, 0xFF, count * room * sizeof(Code));
        take_minima(call, tiers, 1);
        top(call,
            {rows_of(code_type, count, room), tiers.minima, 0, k, call.take<Code>(count * k), {chunks, 4}});
        sorting::Job in_order = rows_of(ROCPRIM_SHIM_U32, count, k);
        in_order.keys = Column::of({chunks, chunks, nullptr}, 4);
        sort(call, in_order);
    }
    const Candidates<Code> all = {tiers, k, chunks};
    void* keys = call.take(count * row_len, job.key_size());
    uint32_t* winners = call.take<uint32_t>(count * (k - job.first));
    map(call, count * row_len, LoadCandidate<Code>{all}, StoreLow{keys, job.key_size()});
    sorting::Job order = rows_of(job.order.key_type, count, row_len);
    order.descending = job.order.descending, order.bits = job.order.bits;
    top(call, {order, keys, job.first, k, job.best, {winners, 4}});
    map(call, count * (k - job.first), LoadIndex<Code>{all, winners, k - job.first}, job.indices);
    return true;
}

}  // namespace

bool top_by_narrowing(Call& call, const Job& job) {
    bool done = false;
    if (job.order.segments.longest / least_keys_for_each_result >= job.k)
        with_key_code(job.key_size(), [&](auto code) { done = narrow<decltype(code)>(call, job); });
    return done;
}

}  // namespace rocprim_shim::topping
