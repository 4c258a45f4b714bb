// The size of the device, by which grids are sized.
#include "launch.hpp"

#include "device_fact.hpp"

size_t rocprim_shim::compute_units() {
    return fact_of_current_device([](int device) {
        int units = 0;
        check(GPU(DeviceGetAttribute)(&units, vendor::compute_units_attribute, device));
        return size_t(units);
    });
}
