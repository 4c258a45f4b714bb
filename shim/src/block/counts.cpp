// Running sums of counts.
#include "src/block/counts.hpp"

#include "device/block/chunked_scan.hpp"
#include "device/block/fold.hpp"
#include "src/block/scans.hpp"

namespace rocprim_shim {

void sum_counts(Call& call, uint32_t* counts, size_t len) {
    if (len == 0) return;
    const auto chunks =
        prepare_scan(call, CountsFold{{}, counts}, Segments::whole(len), /*is_reversed=*/false);
    launch(call, chunks.count, ChunkedScan<CountsFold>{chunks, /*is_exclusive=*/false, 0});
}

}  // namespace rocprim_shim
