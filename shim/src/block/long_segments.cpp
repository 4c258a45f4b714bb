// Finding the long segments on the device.
#include "src/block/long_segments.hpp"

#include "host/launch.hpp"

namespace rocprim_shim {

LongSegments list_long_segments(Call& call, const Segments& segments, size_t longest_short) {
    const size_t room = lesser(segments.count, segments.covered / (longest_short + 1));
    const LongSegments list = {call.take<PlanEntry>(room + 1), room};
    call.set(list.entries, 0xFF, (room + 1) * sizeof *list.entries);
    for_each(call, segments.count, ListLongSegment{segments, longest_short, list});
    return list;
}

}  // namespace rocprim_shim
