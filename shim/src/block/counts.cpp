// Running sums of counts.
#include "src/block/counts.hpp"

#include "device/block/fold.hpp"
#include "src/block/scans.hpp"

namespace rocprim_shim {

void sum_counts(Call& call, uint32_t* counts, size_t len) {
    if (len == 0) return;
    scan_in_chunks(call, CountsFold{{}, counts}, Segments::whole(len), /*start=*/0);
}

}  // namespace rocprim_shim
