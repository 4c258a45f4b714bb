// The moves that follow a pattern and need no indices: repeat and reverse.
#include "device/movement/repeat.hpp"
#include "device/movement/reverse.hpp"
#include "host/arguments.hpp"
#include "host/launch.hpp"
#include "rocprim_shim/movement.h"

namespace rocprim_shim {
namespace {

void repeat(Call& call, const rocprim_shim_repeat_args& args) {
    const Segments segments = checked_segments(args.segments, PTRDIFF_MAX);
    const CopyElement copy = copy_element(args.payload);
    if (copy.size == 0) return;
    if (copy.size != copy.word_size)
        return for_each(call, copy.parts_in(segments.extent), Repeat{segments, copy});
    with_word(copy.word_size, [&](auto word) {
        using W = decltype(word);
        const RepeatWords<W> kernel = {{static_cast<const W*>(copy.input), segments},
                                       static_cast<W*>(copy.output)};
        for_each(call, divide_up(segments.extent, kernel.width), kernel);
    });
}

void reverse(Call& call, const rocprim_shim_reverse_args& args) {
    with_word(copy_element(args.payload).word_size, [&](auto word) {
        using W = decltype(word);
        const size_t element_words = args.payload.size / sizeof(W);
        const Reverse<W> kernel = {static_cast<const W*>(args.payload.input),
                                   static_cast<W*>(args.payload.output), args.len, element_words};
        for_each(call, divide_up(args.len, 2) * element_words, kernel);
    });
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_repeat, repeat)
SHIM_ENTRY_POINT(rocprim_shim_reverse, reverse)

}  // namespace rocprim_shim
