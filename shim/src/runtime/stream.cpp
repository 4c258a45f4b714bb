// Streams and events.
#include "context.hpp"
#include "devices.hpp"
#include "events.hpp"
#include "host/call.hpp"
#include "host/polling.hpp"
#include "rocprim_shim/runtime.h"

using namespace rocprim_shim;

namespace {
GPU(Event_t) event_of(void* event) { return static_cast<GPU(Event_t)>(event); }
}  // namespace

bool rocprim_shim::is_capturing(GPU(Stream_t) stream) {
    // The null stream cannot be captured.
    GPU(StreamCaptureStatus) status = GPU(StreamCaptureStatusNone);
    if (stream) check(GPU(StreamIsCapturing)(stream, &status));
    return status != GPU(StreamCaptureStatusNone);
}

void rocprim_shim::require_sound_capture(GPU(Stream_t) stream) {
    const char* defect = vendor::capture_defect();
    if (defect && is_capturing(stream)) throw Failure(ROCPRIM_SHIM_RUNTIME_ERROR, defect);
}

GPU(Error_t) rocprim_shim::wait_for_stream(GPU(Stream_t) stream) {
    const GPU(Error_t) error = GPU(StreamSynchronize)(stream);
    if (error == GPU(Success)) return error;
    // The caller is about to release host memory that a copy may still be using, so poll until the stream is
    // idle. If the query also returns an error, the stream has failed and is running nothing.
    static_cast<void>(poll_until_ready([stream] { return GPU(StreamQuery)(stream); }));
    return error;
}

rocprim_shim_status rocprim_shim_stream_create(int32_t device, void** stream) {
    return on_device(device, [&] {
        const vendor::LastingContext context(device);
        GPU(Stream_t) created;
        check(GPU(StreamCreateWithFlags)(&created, GPU(StreamNonBlocking)));
        *stream = created;
    });
}

rocprim_shim_status rocprim_shim_stream_destroy(rocprim_shim_queue queue) {
    return on_device(queue.device, [&] { check(GPU(StreamDestroy)(stream_of(queue))); });
}

rocprim_shim_status rocprim_shim_stream_synchronize(rocprim_shim_queue queue) {
    return on_device(queue.device, [&] { check(wait_for_stream(stream_of(queue))); });
}

rocprim_shim_status rocprim_shim_device_synchronize(int32_t device) {
    return on_device(device, [&] {
        const vendor::LastingContext context(device);
        check(GPU(DeviceSynchronize)());
    });
}

rocprim_shim_status rocprim_shim_stream_is_capturing(rocprim_shim_queue queue, bool* capturing) {
    return on_device(queue.device, [&] { *capturing = is_capturing(stream_of(queue)); });
}

rocprim_shim_status rocprim_shim_stream_wait_event(rocprim_shim_queue queue, void* event) {
    return on_device(queue.device,
                     [&] { check(vendor::order_after_event(stream_of(queue), event_of(event))); });
}

rocprim_shim_status rocprim_shim_event_record(rocprim_shim_queue queue, void** event) {
    return on_device(queue.device, [&] {
        GPU(Event_t) created;
        check(GPU(EventCreateWithFlags)(&created, GPU(EventBlockingSync)));
        const GPU(Error_t) error = GPU(EventRecord)(created, stream_of(queue));
        if (error != GPU(Success)) static_cast<void>(GPU(EventDestroy)(created));
        check(error);
        *event = created;
    });
}

rocprim_shim_status rocprim_shim_event_destroy(int32_t device, void* event) {
    return on_device(device, [&] { check(GPU(EventDestroy)(event_of(event))); });
}

rocprim_shim_status rocprim_shim_event_synchronize(int32_t device, void* event) {
    return on_device(device, [&] { check(vendor::wait_for_event(event_of(event))); });
}

rocprim_shim_status rocprim_shim_event_query(int32_t device, void* event, bool* done) {
    return on_device(device, [&] {
        const GPU(Error_t) error = vendor::query_event(event_of(event));
        *done = error == GPU(Success);
        // HIP keeps "not ready" as the thread's last error.
        if (error == GPU(ErrorNotReady))
            static_cast<void>(GPU(GetLastError)());
        else
            check(error);
    });
}

rocprim_shim_status rocprim_shim_event_elapsed(int32_t device, void* start, void* end, float* milliseconds) {
    return on_device(device,
                     [&] { check(GPU(EventElapsedTime)(milliseconds, event_of(start), event_of(end))); });
}
