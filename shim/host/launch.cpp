// The size of the device, by which grids are sized.
#include "launch.hpp"

size_t rocprim_shim::compute_units() {
    // Some releases of HIP gather all of a device's properties to answer, so a thread asks once for each
    // device.
    thread_local int known_device = -1;
    thread_local int units = 0;
    int device = 0;
    check(GPU(GetDevice)(&device));
    if (device != known_device) {
        check(GPU(DeviceGetAttribute)(&units, vendor::compute_units_attribute, device));
        known_device = device;
    }
    return size_t(units);
}
