// Filling device memory with copies of a value, and short copies.
#include "src/block/fill.hpp"

#include <algorithm>
#include <cstring>

#include "device/block/fill.hpp"
#include "device/core/access.hpp"
#include "host/launch.hpp"

namespace rocprim_shim {

namespace {

void fill_with_word(Call& call, char* to, size_t len, const char* value, size_t size) {
    with_word(size, [&](auto word) {
        using W = decltype(word);
        std::memcpy(&word, value, sizeof word);
        map(call, len, LoadConstant<W>{word}, StoreTo<W>{reinterpret_cast<W*>(to)});
    });
}

// Writes the first element, and then doubles the filled part with each device-to-device copy.
void fill_by_doubling(Call& call, char* to, size_t len, const char* value, size_t size) {
    for (size_t offset = 0; offset < size; offset += WriteBytes::capacity) {
        WriteBytes write = {to + offset, lesser(size - offset, WriteBytes::capacity), {}};
        std::memcpy(write.bytes, value + offset, write.len);
        launch(call, 1, write);
    }
    for (size_t filled = 1; filled < len; filled *= 2)
        call.copy(to + filled * size, to, lesser(filled, len - filled) * size);
}

}  // namespace

void fill(Call& call, char* to, size_t len, const char* value, size_t size) {
    if (len == 0 || size == 0) return;
    const bool is_one_byte_repeated = std::equal(value + 1, value + size, value);
    if (is_one_byte_repeated)
        call.set(to, uint8_t(*value), len * size);
    else if (widest_word(size, to) == size)
        fill_with_word(call, to, len, value, size);
    else
        fill_by_doubling(call, to, len, value, size);
}

void copy_from_index(Call& call, void* to, const void* from, size_t len, size_t size, const uint32_t* first) {
    launch(call, blocks_to_fill(len, map_tile, tuning::find_blocks_per_unit),
           CopyFromIndex{first, len, {from, size}, {to, size}});
}

void copy_by_kernel(Call& call, void* to, const void* from, size_t bytes) {
    const size_t word_size = widest_word(bytes, to, from);
    for_each(call, bytes / word_size, CopyWord{{from, word_size}, {to, word_size}});
}

}  // namespace rocprim_shim
