// Streams, events and graphs. Queued work runs as late as HIP allows: only when the host waits for it, or for
// work that depends on it. So a missing wait gives a wrong answer every time.
#include <chrono>
#include <deque>
#include <map>
#include <memory>
#include <string_view>
#include <thread>
#include <vector>

#include "runtime.h"

using namespace simt;
using Clock = std::chrono::steady_clock;

struct ihipGraph {
    std::vector<std::function<void()>> work;
};

struct ihipStream_t {
    int device;
    std::deque<std::function<void()>> pending = {};
    uint64_t finished = 0;
    hipStreamCaptureStatus capture = hipStreamCaptureStatusNone;
    std::thread::id capturer = {};
    bool is_capture_global = false;
    ihipGraph captured = {};
    bool polled = false;
    bool destroyed = false;

    uint64_t queued() const { return finished + pending.size(); }
    void run_until(uint64_t count) {
        for (; finished < count; ++finished) {
            pending.front()();
            pending.pop_front();
        }
    }
};

struct ihipEvent_t {
    int device;
    std::shared_ptr<ihipStream_t> stream = {};  // null until it is recorded
    uint64_t position = 0;
    std::shared_ptr<Clock::time_point> time = {};
    bool polled = false;

    bool done() const { return !stream || stream->finished >= position; }
    void complete() const {
        if (stream) stream->run_until(position);
    }
};

namespace {
using StreamPointer = std::shared_ptr<ihipStream_t>;
auto& streams = *new std::map<hipStream_t, StreamPointer>;
StreamPointer* const null_streams = new StreamPointer[max_devices];

StreamPointer find(hipStream_t handle) {
    if (handle) {
        const auto it = streams.find(handle);
        if (it == streams.end()) fatal("a stream handle that is not live");
        return it->second;
    }
    StreamPointer& stream = null_streams[current_device()];
    if (!stream) stream.reset(new ihipStream_t{current_device()});
    return stream;
}

thread_local hipStreamCaptureMode capture_mode = hipStreamCaptureModeGlobal;

// HIP follows an event's pointer to its stream.
void require_live_stream(hipEvent_t event) {
    if (event->stream && event->stream->destroyed) fatal("an event is used after its stream was destroyed");
}

hipError_t spoil(ihipStream_t& stream) {
    stream.capture = hipStreamCaptureStatusInvalidated;
    return fail(hipErrorStreamCaptureUnsupported);
}
}  // namespace

hipError_t simt::enqueue(hipStream_t handle, std::function<void()> work) {
    const Lock held = lock();
    const StreamPointer stream = find(handle);
    // Stricter than HIP, but rocPRIM 2 does tune for the current device.
    if (stream->device != current_device()) return fail(hipErrorInvalidHandle);
    if (stream->capture == hipStreamCaptureStatusInvalidated) return fail(hipErrorStreamCaptureInvalidated);
    if (stream->capture)
        stream->captured.work.push_back(std::move(work));
    else
        stream->pending.push_back(std::move(work));
    return hipSuccess;
}

bool simt::spoils_capture() {
    if (capture_mode == hipStreamCaptureModeRelaxed) return false;
    bool any = false;
    for (const auto& [_, stream] : streams) {
        const bool applies = stream->is_capture_global || stream->capturer == std::this_thread::get_id();
        if (stream->capture && applies) any = spoil(*stream);
    }
    return any;
}

void simt::launch(const char* name, Shape shape, std::function<void()> kernel) {
    if (shape.wave != wave_size) fatal("this program was compiled for the other wave size; rebuild it");
    note_launch(name);
    refuse_known_hang(name);
    const dim3 grid = shape.grid, block = shape.block;
    const uint64_t threads = uint64_t(block.x) * block.y * block.z;
    if (!threads || threads > max_threads || !grid.x || !grid.y || !grid.z || shape.lds_bytes > 65536 ||
        uint64_t(grid.x) * block.x > UINT32_MAX)
        fail(hipErrorInvalidConfiguration);
    else if (should_fail(Launch))
        fail(hipErrorLaunchFailure);
    else if (std::string_view(name) != "run_kernel" || !should_fail(OwnKernel))
        enqueue(shape.stream, [=] { run_grid(name, shape, kernel); });
}

hipError_t hipStreamCreateWithFlags(hipStream_t* handle, unsigned flags) {
    if (flags != hipStreamNonBlocking) fatal("only non-blocking streams are emulated");
    const Lock held = lock();
    *handle = new ihipStream_t{current_device()};
    streams[*handle].reset(*handle);
    return hipSuccess;
}

hipError_t hipStreamDestroy(hipStream_t handle) {
    const Lock held = lock();
    const StreamPointer stream = find(handle);
    stream->run_until(stream->queued());
    stream->destroyed = true;
    return streams.erase(handle) ? hipSuccess : fail(hipErrorInvalidHandle);
}

hipError_t hipStreamSynchronize(hipStream_t handle) {
    const Lock held = lock();
    const StreamPointer stream = find(handle);
    if (stream->capture) return spoil(*stream);
    if (spoils_capture()) return hipErrorStreamCaptureUnsupported;
    if (should_fail(Wait)) return fail(hipErrorUnknown);
    stream->run_until(stream->queued());
    return hipSuccess;
}

// Not ready the first time, and ready the next, since polling must end.
hipError_t hipStreamQuery(hipStream_t handle) {
    const Lock held = lock();
    const StreamPointer stream = find(handle);
    if (stream->capture) return spoil(*stream);
    if (spoils_capture()) return hipErrorStreamCaptureUnsupported;
    if (stream->polled) stream->run_until(stream->queued());
    stream->polled = !stream->pending.empty();
    return stream->polled ? fail(hipErrorNotReady) : hipSuccess;
}

hipError_t hipStreamAddCallback(hipStream_t handle, void (*callback)(hipStream_t, hipError_t, void*),
                                void* data, unsigned) {
    return enqueue(handle, [=] { callback(handle, hipSuccess, data); });
}

hipError_t hipDeviceSynchronize() {
    const Lock held = lock();
    for (const auto& [handle, stream] : streams)
        if (stream->device == current_device())
            if (const hipError_t error = hipStreamSynchronize(handle)) return error;
    return hipStreamSynchronize(nullptr);
}

int hipGetStreamDeviceId(hipStream_t handle) {
    const Lock held = lock();
    return find(handle)->device;
}

hipError_t hipStreamGetDevice(hipStream_t handle, hipDevice_t* id) {
    *id = hipGetStreamDeviceId(handle);
    return hipSuccess;
}

hipError_t hipStreamWaitEvent(hipStream_t handle, hipEvent_t event, unsigned) {
    const Lock held = lock();
    require_live_stream(event);
    if (event->stream && event->stream->capture) return fail(hipErrorStreamCaptureIsolation);
    return enqueue(handle, [recorded = *event] { recorded.complete(); });
}

hipError_t hipEventCreate(hipEvent_t* event) {
    *event = new ihipEvent_t{current_device()};
    return hipSuccess;
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned) { return hipEventCreate(event); }

hipError_t hipEventDestroy(hipEvent_t event) {
    const Lock held = lock();
    delete event;
    return hipSuccess;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t handle) {
    const Lock held = lock();
    const StreamPointer stream = find(handle);
    if (stream->device != event->device) return fail(hipErrorInvalidHandle);
    const auto time = std::make_shared<Clock::time_point>();
    if (const hipError_t error = enqueue(handle, [time] { *time = Clock::now(); })) return error;
    *event = {event->device, stream, stream->queued(), time};
    return hipSuccess;
}

hipError_t hipEventSynchronize(hipEvent_t event) {
    const Lock held = lock();
    require_live_stream(event);
    if (spoils_capture()) return hipErrorStreamCaptureUnsupported;
    if (should_fail(Wait)) return fail(hipErrorUnknown);
    event->complete();
    return hipSuccess;
}

// As for a stream. The query that runs the work counts as a wait.
static hipError_t poll(hipEvent_t event) {
    require_live_stream(event);
    if (event->polled && !event->done()) return hipEventSynchronize(event);
    event->polled = true;
    return event->done() ? hipSuccess : fail(hipErrorNotReady);
}

hipError_t hipEventQuery(hipEvent_t event) {
    const Lock held = lock();
    if (event->stream && event->stream->capture && spoil(*event->stream))
        return hipErrorStreamCaptureUnsupported;
    return poll(event);
}

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t end) {
    const Lock held = lock();
    require_live_stream(start);
    require_live_stream(end);
    if (!start->stream || !end->stream || start->device != end->device) return fail(hipErrorInvalidHandle);
    if (start == end)
        if (const hipError_t error = poll(end)) return error;
    if (!start->done() || !end->done()) return fail(hipErrorNotReady);
    *milliseconds = std::chrono::duration<float, std::milli>(*end->time - *start->time).count();
    return hipSuccess;
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* mode) {
    std::swap(*mode, capture_mode);
    return hipSuccess;
}

hipError_t hipStreamIsCapturing(hipStream_t handle, hipStreamCaptureStatus* status) {
    const Lock held = lock();
    *status = find(handle)->capture;
    return hipSuccess;
}

hipError_t hipStreamBeginCapture(hipStream_t handle, hipStreamCaptureMode mode) {
    const Lock held = lock();
    const StreamPointer stream = find(handle);
    if (!handle || stream->capture) return fail(hipErrorStreamCaptureUnsupported);
    stream->capture = hipStreamCaptureStatusActive, stream->capturer = std::this_thread::get_id();
    stream->is_capture_global = mode == hipStreamCaptureModeGlobal;
    return hipSuccess;
}

hipError_t hipStreamEndCapture(hipStream_t handle, hipGraph_t* graph) {
    const Lock held = lock();
    const StreamPointer stream = find(handle);
    const bool intact = stream->capture == hipStreamCaptureStatusActive;
    *graph = intact ? new ihipGraph(stream->captured) : nullptr;
    stream->capture = hipStreamCaptureStatusNone, stream->captured = {};
    return intact ? hipSuccess : fail(hipErrorStreamCaptureInvalidated);
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* runnable, hipGraph_t graph, unsigned long long) {
    *runnable = new ihipGraph(*graph);
    return hipSuccess;
}

hipError_t hipGraphLaunch(hipGraphExec_t graph, hipStream_t handle) {
    return enqueue(handle, [work = graph->work] {
        for (const auto& step : work) step();
    });
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
    delete graph;
    return hipSuccess;
}

hipError_t hipGraphExecDestroy(hipGraphExec_t graph) { return hipGraphDestroy(graph); }
