// Checks untrusted offsets on the device, and bins segments by length.
#include "support/segments.hpp"

#include "algorithms.hpp"
#include "kernels/plan.hpp"

namespace rocprim_shim {
namespace {

using Summary = rocprim_shim_import_summary;
using kernels::BinSegments;

struct Import {
    static constexpr size_t most_blocks = 1024;

    struct Seen {
        uint32_t first_invalid, shortest, longest, covered, extent;
    };

    rocprim_shim_import_args args;
    bool wide;
    Summary* summary;

    // Read as unsigned, a negative offset is past the limit.
    __device__ uint64_t offset(const void* offsets, size_t i) const {
        return wide ? static_cast<const uint64_t*>(offsets)[i] : static_cast<const uint32_t*>(offsets)[i];
    }

    __device__ void operator()() const {
        Seen own = {UINT32_MAX, UINT32_MAX, 0, 0, 0};
        const bool shared_bounds = args.ends_out == args.begins_out + 1;
        for (size_t i = blockIdx.x * block_threads + threadIdx.x; i < args.count;
             i += gridDim.x * block_threads) {
            const uint64_t begin = offset(args.begins, i), end = offset(args.ends, i);
            if (begin > end || end > segment_limit || (i > 0 && begin < offset(args.ends, i - 1)))
                own.first_invalid = lesser(own.first_invalid, uint32_t(i));
            if (i == 0 || !shared_bounds) args.begins_out[i] = uint32_t(begin);
            args.ends_out[i] = own.extent = uint32_t(end);
            own.shortest = lesser(own.shortest, uint32_t(end - begin));
            own.longest = greater(own.longest, uint32_t(end - begin));
            own.covered += uint32_t(end - begin);
        }
        const Seen all = kernels::block_reduce(own, [](const Seen& a, const Seen& b) {
            return Seen{lesser(a.first_invalid, b.first_invalid), lesser(a.shortest, b.shortest),
                        greater(a.longest, b.longest), a.covered + b.covered, greater(a.extent, b.extent)};
        });
        if (threadIdx.x != 0) return;
        atomicMin(&summary->first_invalid, all.first_invalid);
        atomicMin(&summary->shortest, all.shortest);
        atomicMax(&summary->longest, all.longest);
        atomicAdd(&summary->covered, all.covered);
        atomicMax(&summary->extent, all.extent);
    }
};

// Segments this short share their sectors of memory, which each of their bins would read and write again. So
// those below the mean length are padded to it.
void join_lowest_bins(Summary& summary, size_t count) {
    constexpr unsigned highest = 3;
    const auto mean = uint32_t(greater<size_t>(divide_up(summary.covered, count), 1));
    for (unsigned bin = 0; bin < lesser(kernels::bin_of(mean), highest); ++bin)
        summary.bins.entries[bin + 1] += std::exchange(summary.bins.entries[bin], 0);
}

void import_segments(Call& call, const rocprim_shim_import_args& args, Summary* result) {
    require_index_type(args.type);
    require(format_of(args.type).size >= 4, "offsets must have 32 or 64 bits");
    require(args.count >= 1 && args.count <= segment_limit, "the segment count is out of range");
    Summary* summary = call.take<Summary>(1);
    call.set(summary, 0, sizeof(Summary));
    call.set(summary, 0xFF, offsetof(Summary, longest));
    call.launch(lesser(divide_up(args.count, block_threads), Import::most_blocks),
                Import{args, format_of(args.type).size == 8, summary});
    count_bins(call, args.begins_out, args.ends_out, args.count, reinterpret_cast<uint32_t*>(&summary->bins));
    call.copy_and_wait(result, summary, sizeof(Summary), GPU(MemcpyDeviceToHost));
    if (!call.rehearsal()) join_lowest_bins(*result, args.count);
}

}  // namespace

void count_bins(Call& call, const uint32_t* begins, const uint32_t* ends, size_t count, uint32_t* bins) {
    call.set(bins, 0, sizeof(rocprim_shim_plan_sizes));
    call.launch(divide_up(count, BinSegments::tile),
                BinSegments{begins, ends, uint32_t(count), bins, {}, nullptr});
}

void fill_plan(Call& call, const Segments& segments, const rocprim_shim_plan& plan) {
    require(segments.begins, "rows have no plan");
    uint32_t* filled = call.take<uint32_t>(kernels::bin_count);
    call.set(filled, 0, sizeof(rocprim_shim_plan_sizes));
    call.launch(divide_up(segments.count, BinSegments::tile),
                BinSegments{segments.begins, segments.ends, uint32_t(segments.count), filled, plan.bins,
                            static_cast<kernels::Entry*>(plan.entries)});
}

}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_segments_import(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                 const rocprim_shim_import_args* args,
                                                 rocprim_shim_import_summary* summary) {
    return run(queue, scratch, [&](Call& call) { import_segments(call, *args, summary); });
}

rocprim_shim_status rocprim_shim_segments_plan(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                               const rocprim_shim_segments* segments,
                                               const rocprim_shim_plan* plan) {
    return run(queue, scratch,
               [&](Call& call) { fill_plan(call, Segments::of(segments, segment_limit), *plan); });
}
