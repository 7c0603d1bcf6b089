// The chain of with_barriers, with one of its three links left out.
#pragma once

#include "lesson.hpp"

void without_upload_wait(Job& job, const HostWork& meanwhile);
void without_kernel_event(Job& job, const HostWork& meanwhile);
void without_barrier(Job& job, const HostWork& meanwhile);
