// Says which source, platform and tuning constants a library was built with. build/shim/prebuilt.rs finds the
// stamp in the library's bytes, since a build script cannot run a library that is for another machine.
#include "host/macro_text.hpp"
#include "platform.hpp"

extern "C" const char rocprim_shim_stamp[];
const char rocprim_shim_stamp[] =
    "rocprim_shim source " SHIM_TEXT(SHIM_SOURCE_HASH) " " SHIM_TEXT(GPU()) " " SHIM_TEXT(SHIM_ARCHITECTURE);
