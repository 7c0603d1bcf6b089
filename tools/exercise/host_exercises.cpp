// Host programs with a mistake in them. A size is how many numbers the program is given.
// The last size also runs on Oclgrind.
#include "exercise.hpp"

namespace cltour::exercise {
namespace {

const Registration missing_wait_exercise({
    .number = 14,
    .name = "missing_wait",
    .goal = "host: order two queues",
    .lesson = "08_dual_device",
    .subject = Subject::host,
    .sizes = {{1024}, {256}, {7}},
    .hints = {"The read is blocking, but which commands does that wait for?",
              "Nothing orders commands in different queues, unless you say so. The clFinish at the "
              "end comes too late.",
              "Ask the launch for its event, flush its queue, and put the event in the read's wait "
              "list."},
});

const Registration wrong_size_exercise({
    .number = 15,
    .name = "wrong_size",
    .goal = "host: tell bytes from elements",
    .lesson = "10_debugging",
    .subject = Subject::host,
    .sizes = {{1024}, {256}, {7}},
    .hints = {"Exactly a quarter of the results is right, and a cl_uint has four bytes.",
              "For each use of `size`, ask whether that call counts bytes or work-items.",
              "Both transfers count bytes. The launch and the kernel's n do not."},
});

const Registration leak_exercise({
    .number = 16,
    .name = "leak",
    .goal = "host: release what was made",
    .lesson = "10_debugging",
    .subject = Subject::host,
    .sizes = {{1024}, {256}, {21}},
    .hints =
        {"Count the objects that one round of the loop makes, and those that it releases.",
         "Not only the clCreate calls make objects. Look at the last argument of each enqueue.",
         "Each round needs another clReleaseMemObject, and a clReleaseEvent."},
    .must_release_everything = true,
});

const Registration early_reuse_exercise({
    .number = 17,
    .name = "early_reuse",
    .goal = "host: let a transfer finish",
    .lesson = "18_overlap",
    .subject = Subject::host,
    .sizes = {{1024}, {256}, {71}},
    .hints = {"The queue is in order, so the device's commands cannot clash. What does the host do "
              "meanwhile?",
              "A write with CL_FALSE returns before it has read `staging`. A flush does not change "
              "that.",
              "Wait for the write's event before the next round fills `staging`, or make the write "
              "blocking."},
});

}  // namespace
}  // namespace cltour::exercise
