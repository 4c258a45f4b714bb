// The prefix method: it sorts 64-bit integers in fewer radix passes, by skipping the bits at either end that
// are the same in every key. If many passes would still be left, the distribution sort may run instead.
//
// The host chooses the passes from the data, so it waits for the stream.
#include "device/core/access.hpp"
#include "device/sort/tuning.hpp"
#include "device/sort/varying_bits.hpp"
#include "host/launch.hpp"
#include "src/sort/paths.hpp"

namespace rocprim_shim {
namespace {

// The range from the lowest bit that is set to the highest.
BitRange range_of(uint64_t bits) {
    if (bits == 0) return {0, 0};
    return {unsigned(__builtin_ctzll(bits)), unsigned(64 - __builtin_clzll(bits))};
}

// The range of the bits that differ among the keys. It waits for the stream.
BitRange varying_range(Call& call, const uint64_t* keys, size_t len) {
    AtomicU64* const on_device = call.take<AtomicU64>(1);
    call.set(on_device, 0, sizeof *on_device);
    const size_t blocks = blocks_to_fill(len, FindVaryingBits::tile, tuning::varying_bits_blocks_per_unit);
    launch(call, blocks, FindVaryingBits{keys, len, on_device});
    uint64_t bits = 0;
    call.download(&bits, on_device, sizeof bits);
    return range_of(bits);
}

// The range of bits that vary, if sorting by them takes at most `max_passes`; or else all the bits. It waits
// for the stream once or twice.
BitRange choose_bits(Call& call, const SortJob& job, size_t max_passes) {
    const Call::Scope scope(call);
    const auto* keys = reinterpret_cast<const uint64_t*>(job.keys.input);
    const size_t sample_len = lesser(tuning::varying_bits_sample, job.len);
    uint64_t* sample = call.take<uint64_t>(sample_len);
    map(call, sample_len, LoadSample{keys, job.len}, StoreTo<uint64_t>{sample});
    if (radix_passes(varying_range(call, sample, sample_len)) > max_passes) return job.bits;
    // The sample can show that a bit varies, but only a pass over all the keys can prove that a bit
    // never does.
    const BitRange varying = varying_range(call, keys, job.len);
    return radix_passes(varying) > max_passes ? job.bits : varying;
}

void radix_sort_by(Call& call, SortJob job, BitRange bits) {
    const Call::Scope scope(call);
    job.bits = bits;
    if (bits.width() == 0)
        job.copy_input_to_output(call);
    else
        vendor_radix_sort(call, job);
}

size_t scratch_to_sort_by(const Call& call, const SortJob& job, BitRange bits) {
    Call dry_run = Call::dry_run(call.queue());
    radix_sort_by(dry_run, job, bits);
    return dry_run.peak();
}

}  // namespace

bool sort_by_prefix(Call& call, const SortJob& job, bool may_distribute) {
    if (!any_integer_built(8) || !may_have_unused_bits(job) || vendor_radix_sort_may_hang(job)) return false;
    const size_t max_passes =
        may_distribute ? tuning::passes_that_beat_distribution : radix_passes(job.bits) - 1;

    // Under graph capture the host cannot wait for the stream, so the sort keeps all the bits.
    BitRange bits = job.bits;
    if (call.is_dry_run()) {
        // A dry run has no data to choose by, so it counts the scratch of every step.
        choose_bits(call, job, max_passes);
        radix_sort_by(call, job, bits);
    } else if (!is_capturing(call.stream())) {
        const BitRange chosen = choose_bits(call, job, max_passes);
        // The vendors do not promise that fewer bits need no more scratch.
        if (scratch_to_sort_by(call, job, chosen) <= scratch_to_sort_by(call, job, job.bits)) bits = chosen;
    }
    const bool skips_bits = bits.width() < job.bits.width();
    if (skips_bits || !may_distribute || !sort_by_distribution(call, job)) radix_sort_by(call, job, bits);
    return true;
}

}  // namespace rocprim_shim
