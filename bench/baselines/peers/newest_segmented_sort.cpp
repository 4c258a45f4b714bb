// The two segmented sorts of the newest CUB.
#ifdef WITH_NEWEST_CUB
#define baseline_segmented_radix_sort newest_segmented_radix_sort
#define baseline_segmented_sort newest_segmented_sort
#include "../nvidia/segmented_sort.cpp"
#else
#include "../call.hpp"

extern "C" int newest_segmented_radix_sort(Call&) { return no_such_type; }
extern "C" int newest_segmented_sort(Call&) { return no_such_type; }
#endif
