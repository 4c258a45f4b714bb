// The radix sort of the newest CUB, whose symbols carry its version.
#ifdef WITH_NEWEST_CUB
#define baseline_radix_sort newest_radix_sort
#include "../nvidia/radix_sort.cpp"
#else
#include "../call.hpp"

extern "C" int newest_radix_sort(Call&) { return no_such_type; }
#endif
