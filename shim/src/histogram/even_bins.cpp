// The edges of bins of equal width.
#include "device/histogram/even_bins.hpp"

#include "host/arguments.hpp"
#include "host/launch.hpp"
#include "rocprim_shim/histogram.h"

namespace rocprim_shim {
namespace {

void find_even_bins(Call& call, const rocprim_shim_even_bins_args& args) {
    constexpr size_t most_bins = size_t(1) << 28;
    require(args.count >= 1 && args.count <= most_bins, "the number of bins is out of range");
    require(args.low <= args.high, "the range must not fall");
    const Format format = checked_format(args.type);
    for_each(call, args.count,
             StartOfEvenBin{KeyOrder<uint64_t>::of(format, /*descending=*/false), FloatType::of(format),
                            args.low, args.high, args.is_closed, uint32_t(args.count), args.starts});
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_even_bins, find_even_bins)

}  // namespace rocprim_shim
